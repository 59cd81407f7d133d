#include "analysis/models/PtxOperands.h"
#include "analysis/models/Instructions.h"

using namespace llvm;

namespace cuda_warp {

static constexpr uint64_t RegisterBits = 64;

void PtxOperands::openScope() {
  M.RegisterScopes.push_back({Object{.Kind = Object::Local,
                                     .Owners = M.Active,
                                     .GuardDepth = depthOf(M.Guards),
                                     .Serial = M.Mem.reserveSerial()}});
}

void PtxOperands::closeScope() {
  if (M.RegisterScopes.size() > 1)
    M.RegisterScopes.pop_back();
}

void PtxOperands::declare(ArrayRef<PtxRegisters> Groups) {
  // What no inner scope declares is the outermost one's anyway.
  if (M.RegisterScopes.size() > 1)
    append_range(M.RegisterScopes.back().Declared, make_pointer_range(Groups));
}

Value *PtxOperands::asmOperand(const PtxExpression &Leaf) const {
  return Leaf.Kind == PtxExpression::AsmOperand &&
                 uint64_t(Leaf.Value) < AsmOperands.size()
             ? &AsmOperands[Leaf.Value]
             : nullptr;
}

Object *&PtxOperands::registerNamed(StringRef Name, RegisterScope *&Scope) {
  for (Scope = &M.RegisterScopes.back(); Scope != M.RegisterScopes.begin();
       --Scope)
    if (any_of(Scope->Declared, [&](const PtxRegisters *Group) {
          return Group->declares(Name);
        }))
      break;
  return Scope->Registers[Name];
}

Value PtxOperands::readLeaf(const PtxExpression &Leaf) {
  if (const Value *Operand = asmOperand(Leaf))
    return Operand->T ? M.V.within(*Operand, M.Active) : unknown();
  if (Leaf.Kind != PtxExpression::Name)
    return unknown();
  RegisterScope *Scope = nullptr;
  if (Object *Register = registerNamed(Leaf.Text, Scope))
    return M.Mem.load({M.T.addressOf(*Register), RegisterBits});
  std::optional<Value> Special = readRegister(M, Leaf.Text);
  return Special ? *Special : unknown();
}

Value PtxOperands::read(const PtxExpression &Source) {
  if (Source.Kind == PtxExpression::Real)
    return M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue);
  if (Source.Kind != PtxExpression::Operator &&
      Source.Kind != PtxExpression::Number)
    return readLeaf(Source);

  // A negation keeps the provenance of its predicate, even of a constant one.
  if (Source.is("!", 1))
    return M.V.apply(Arith::Xor, M.V.truthOf(read(Source.Operands[0])),
                     M.V.constant(1), Word);
  if (std::optional<int64_t> Number =
          foldConstant(Source, [&](const PtxExpression &Leaf) {
            const Value *Operand = asmOperand(Leaf);
            return Operand && Operand->T && !Operand->From
                       ? constantOf(Operand->T)
                       : std::nullopt;
          }))
    return M.V.constant(*Number);
  if (Source.is("+", 2) || Source.is("-", 2))
    return M.V.apply(Source.Text == "+" ? Arith::Add : Arith::Sub,
                     read(Source.Operands[0]), read(Source.Operands[1]),
                     AddressType);
  if (Source.is("-", 1))
    return M.V.apply(Arith::Sub, M.V.constant(0), read(Source.Operands[0]),
                     AddressType);
  Source.forEachLeaf(
      [&](const PtxExpression &Leaf) { escape(readLeaf(Leaf).T); });
  return unknown();
}

void PtxOperands::write(const PtxExpression &Target, Value New) {
  if (Value *Operand = asmOperand(Target)) {
    if (Cond Writers = M.Conds.simplify(M.Active, Entry);
        Writers != Always && Operand->T)
      New = M.V.dependOn(M.V.choose(Writers, New, *Operand), Predicates);
    *Operand = New;
    return;
  }
  if (Target.Kind != PtxExpression::Name || Target.Text == "_")
    return;
  RegisterScope *Scope = nullptr;
  Object *&Register = registerNamed(Target.Text, Scope);
  if (!Register) {
    Register = &M.Mem.create(Object::Local, RegisterBits);
    *Register = Scope->Blank;
    Register->Bits = RegisterBits;
  }
  M.Mem.store({M.T.addressOf(*Register), RegisterBits}, New);
}

std::string PtxOperands::expand(StringRef Mnemonic) const {
  std::string Text;
  while (Mnemonic.contains('%')) {
    auto [Before, After] = Mnemonic.split('%');
    Text += Before;
    unsigned Index = 0;
    if (!After.consumeInteger(10, Index) && Index < AsmOperands.size() &&
        AsmOperands[Index].T)
      if (std::optional<int64_t> Number = constantOf(AsmOperands[Index].T))
        Text += std::to_string(*Number);
    Mnemonic = After;
  }
  return Text + Mnemonic.str();
}

} // namespace cuda_warp

// The integer and predicate instructions that guards are written with.

#include "analysis/domain/Object.h"
#include "analysis/models/Instructions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace cuda_warp {

static std::optional<Arith> arithmeticOf(StringRef Opcode) {
  return StringSwitch<std::optional<Arith>>(Opcode)
      .Case("add", Arith::Add)
      .Case("sub", Arith::Sub)
      .Case("div", Arith::Div)
      .Case("rem", Arith::Rem)
      .Case("shl", Arith::Shl)
      .Case("shr", Arith::Shr)
      .Case("and", Arith::And)
      .Case("or", Arith::Or)
      .Case("xor", Arith::Xor)
      .Case("min", Arith::Min)
      .Case("max", Arith::Max)
      .Default(std::nullopt);
}

static Results compare(Values &V, const Instruction &I, ArrayRef<Value> In,
                       IntType Type) {
  static constexpr std::pair<StringLiteral, Relation> Relations[] = {
      {"eq", Relation::EQ}, {"ne", Relation::NE}, {"lt", Relation::LT},
      {"le", Relation::LE}, {"gt", Relation::GT}, {"ge", Relation::GE},
      {"lo", Relation::LT}, {"ls", Relation::LE}, {"hi", Relation::GT},
      {"hs", Relation::GE}};
  for (auto [Name, Rel] : Relations) {
    if (!I.has(Name))
      continue;
    Value Holds = V.compare(Rel, In[0], In[1], Type);
    Results Both{Holds, V.apply(Arith::Xor, Holds, V.constant(1), Word)};
    for (StringRef Join : {"and", "or", "xor"})
      if (In.size() == 3 && I.has(Join))
        for (Value &Result : Both)
          Result = V.apply(*arithmeticOf(Join), Result, In[2], Word);
    return Both;
  }
  return {};
}

static Results multiply(Values &V, const Instruction &I, ArrayRef<Value> In,
                        IntType Type) {
  if (I.has("hi") && Type.Width > 32)
    return {};
  IntType Wide{uint8_t(std::min(Type.Width * 2, 64)), Type.IsSigned};
  IntType Product = I.has("lo") ? Type : Wide;
  Value Result = V.apply(Arith::Mul, V.convert(In[0], Type, Product),
                         V.convert(In[1], Type, Product), Product);
  if (I.has("hi"))
    Result = V.convert(
        V.apply(Arith::Shr, Result, V.constant(Type.Width), Wide), Wide, Type);
  if (In.size() == 3)
    Result =
        V.apply(Arith::Add, Result, I.Sources[2], I.has("wide") ? Wide : Type);
  return {Result};
}

static Results multiply24(Values &V, const Instruction &I, ArrayRef<Value> In,
                          IntType Type) {
  if (!I.has("lo"))
    return {};
  IntType Narrow{24, Type.IsSigned};
  auto Low = [&](const Value &Factor) {
    return V.convert(V.convert(Factor, Type, Narrow), Narrow, Type);
  };
  return {V.apply(Arith::Mul, Low(In[0]), Low(In[1]), Type)};
}

/// Only the low 8 bits of the position and of the length count.
static Results extractBits(Values &V, ArrayRef<Value> In, IntType Type) {
  constexpr IntType Byte{8, false};
  std::optional<int64_t> Length = constantOf(V.convert(In[2], Type, Byte).T);
  if (!Length || *Length == 0 || *Length >= Type.Width)
    return {};
  IntType Field{uint8_t(*Length), Type.IsSigned};
  Value Shifted =
      V.apply(Arith::Shr, In[0], V.convert(In[1], Type, Byte), Type);
  if (Type.IsSigned)
    return {V.convert(V.convert(Shifted, Type, Field), Field, Type)};
  return {V.apply(Arith::And, Shifted, V.constant(Field.wrap(~0ULL)), Type)};
}

static Results unary(Values &V, StringRef Opcode, const Value &A,
                     IntType Type) {
  Value Zero = V.constant(0);
  if (Opcode == "not")
    return {V.apply(Arith::Xor, A, V.constant(Type.wrap(~0ULL)), Type)};
  if (Opcode == "neg")
    return {V.apply(Arith::Sub, Zero, A, Type)};
  if (Opcode == "abs")
    return {V.apply(Arith::Max, A, V.apply(Arith::Sub, Zero, A, Type), Type)};
  if (Opcode == "popc")
    return {V.apply(Arith::PopCount, A, Zero, Type)};
  if (Opcode == "clz")
    return {V.apply(Arith::LeadingZeros, A, Zero, Type)};
  // Not PTX, but what __ffs does: a zero gives Width + 1, which wraps to 0.
  if (Opcode == "ffs")
    return {V.apply(Arith::Rem,
                    V.apply(Arith::Add,
                            V.apply(Arith::TrailingZeros, A, Zero, Type),
                            V.constant(1), Word),
                    V.constant(Type.Width + 1), Word)};
  return {};
}

static Results addressInstruction(Machine &M, const Instruction &I,
                                  StringRef Opcode) {
  const Value &Address = I.Sources[0];
  const Object *Base = baseOf(Address.T);
  if (Opcode == "isspacep" && Base && Base->Kind == Object::Shared)
    return {M.V.constant(I.has("shared"))};
  // Threads index one array, so they agree on its space.
  if (Opcode == "isspacep")
    return {M.V.functionOf(Value(M.T.join({{Term::Form::Sum},
                                           nullptr,
                                           M.T.split(Address.T).Symbol,
                                           M.T.constant(0)})),
                           Imprecision::RunTimeValue)};
  // Another block's copy of the same object, at a distance that is not known.
  if (Opcode == "mapa")
    return {M.V.apply(
        Arith::Add, Address,
        M.V.functionOf(I.Sources.drop_front(), Imprecision::RunTimeValue),
        AddressType)};
  return {Address};
}

Results executeScalar(Machine &M, const Instruction &I) {
  Values &V = M.V;
  StringRef Opcode = I.Name.opcode();
  if (I.Sources.empty())
    return {};
  if (Opcode == "cvta" || Opcode == "isspacep" || Opcode == "mapa")
    return addressInstruction(M, I, Opcode);
  if (Opcode == "selp" && I.Sources.size() == 3)
    return {V.dependOn(
        V.choose(M.T.isNonZero(I.Sources[2].T), I.Sources[0], I.Sources[1]),
        I.Sources[2])};

  std::optional<IntType> Type = I.type();
  if (!Type || I.has("sat") || I.has("cc") || I.has("relu"))
    return {};
  SmallVector<Value, 3> In;
  for (const Value &Source : I.Sources)
    In.push_back(V.convert(Source, *Type, *Type));

  if (In.size() == 1) {
    if (Opcode == "mov")
      return {In[0]};
    if (Opcode == "cvt" && I.type(1))
      return {V.convert(In[0], *Type, *I.type(1))};
    return unary(V, Opcode, In[0], *Type);
  }
  if (Opcode == "setp")
    return compare(V, I, In, *Type);
  if (Opcode == "mul" || Opcode == "mad")
    return multiply(V, I, In, *Type);
  if (Opcode == "mul24")
    return multiply24(V, I, In, *Type);
  if (Opcode == "bfe" && In.size() == 3)
    return extractBits(V, In, *Type);
  // A shift's count has 32 bits, however wide its operand is.
  if (Opcode == "shl" || Opcode == "shr")
    In[1] = V.convert(I.Sources[1], Word, Word);
  if (std::optional<Arith> Op = arithmeticOf(Opcode); Op && In.size() == 2)
    return {V.apply(*Op, In[0], In[1], *Type)};
  return {};
}

} // namespace cuda_warp

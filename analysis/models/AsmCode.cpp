#include "analysis/models/AsmCode.h"
#include "analysis/models/Instructions.h"
#include "analysis/source/DialectMarks.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_warp {

/// The template, with the text of each operand that nvcc pastes into it.
static std::string textOf(const GCCAsmStmt *Asm, ASTContext &Context) {
  std::string Text = Asm->getAsmString();
  for (unsigned Index = 0; Index < Asm->getNumInputs(); ++Index) {
    const Expr *Input = Asm->getInputExpr(Index);
    if (Asm->getInputConstraint(Index) != PastedTextConstraint ||
        Input->isValueDependent())
      continue;
    std::optional<std::string> Pasted = Input->tryEvaluateString(Context);
    std::string Name = "%" + std::to_string(Asm->getNumOutputs() + Index);
    for (size_t At = 0; Pasted && (At = Text.find(Name, At)) != Text.npos;)
      if (llvm::isDigit(Text[At + Name.size()])) {
        ++At;
      } else {
        Text.replace(At, Name.size(), *Pasted);
        At += Pasted->size();
      }
  }
  return Text;
}

AsmCode::AsmCode(const GCCAsmStmt *Asm, ASTContext &Context)
    : Outputs(Asm->getNumOutputs()) {
  if (Asm->getAsmStringExpr()->isValueDependent())
    return;
  SmallVector<StringRef> Names;
  for (unsigned Index = 0; Index < Outputs; ++Index)
    Names.push_back(Asm->getOutputName(Index));
  for (unsigned Index = 0; Index < Asm->getNumInputs(); ++Index)
    Names.push_back(Asm->getInputName(Index));
  Statements = parsePtx(textOf(Asm, Context), Names);

  LoopEnds.resize(Statements.size());
  for (auto [Index, Statement] : llvm::enumerate(Statements)) {
    Rows.push_back(Statement.Kind == PtxStatement::Instruction
                       ? findInstruction(Mnemonic(Statement.Text))
                       : nullptr);
    if (Statement.Target && *Statement.Target < Index)
      LoopEnds[*Statement.Target] = Index;
  }
  readFootprint();
}

bool AsmCode::hasDestination(const PtxStatement &Statement) const {
  if (Statement.Operands.empty() || Statement.Operands[0].IsAddress ||
      Statement.isBranch())
    return false;
  Mnemonic Name(Statement.Text);
  if (Name.match("bar"))
    return Name.has("red");
  const PtxExpression &First = Statement.Operands[0].Parts[0];
  if (First.Kind == PtxExpression::AsmOperand)
    return First.Value < Outputs;
  return First.Kind == PtxExpression::Name && !Name.match("tcgen05.dealloc") &&
         !Name.match("nanosleep") && !Name.match("call");
}

void AsmCode::readFootprint() {
  // The registers that this statement's own braces hold.
  SmallVector<SmallVector<const PtxRegisters *>> Scopes;
  auto NoteName = [&](const PtxExpression &Leaf) {
    if (Leaf.Kind != PtxExpression::Name || Leaf.Text == "_")
      return;
    bool IsOwn = llvm::any_of(Scopes, [&](const auto &Scope) {
      return llvm::any_of(Scope, [&](const PtxRegisters *Group) {
        return Group->declares(Leaf.Text);
      });
    });
    bool IsSpecial = registerVaries(Leaf.Text) ||
                     isUniformRegister(Leaf.Text) ||
                     StringRef(Leaf.Text).starts_with("ntid.");
    Does.Effects |= IsOwn       ? 0
                    : IsSpecial ? effectsOfRegister(Leaf.Text)
                                : SharesRegisters;
  };
  for (auto [Statement, Row] : llvm::zip(Statements, Rows)) {
    bool Closes = Statement.Kind == PtxStatement::CloseScope,
         Declares = Statement.Kind == PtxStatement::Declaration;
    if (Statement.Kind == PtxStatement::OpenScope)
      Scopes.emplace_back();
    else if ((Closes || Declares) && Scopes.empty())
      Does.Effects |= SharesRegisters;
    else if (Closes)
      Scopes.pop_back();
    else if (Declares)
      llvm::append_range(Scopes.back(),
                         llvm::make_pointer_range(Statement.Declared));
    if (Statement.Kind != PtxStatement::Instruction)
      continue;

    Footprint Own = footprintOf(Mnemonic(Statement.Text), Row);
    if (!Outputs)
      Own.Effects &= ~Varies;
    Does.absorb(Own);
    // Its name may depend on an operand, so only a run can tell what it is.
    if (!Row && (StringRef(Statement.Text).contains('%') ||
                 Mnemonic(Statement.Text).match("call")))
      Does.Effects |= CallsIndirectly;
    if (Statement.Predicate)
      Statement.Predicate->forEachLeaf(NoteName);
    if (!Statement.isBranch())
      for (const PtxOperand &Operand : Statement.Operands)
        for (const PtxExpression &Part : Operand.Parts)
          Part.forEachLeaf(NoteName);
  }
  if (!Scopes.empty())
    Does.Effects |= SharesRegisters;
}

} // namespace cuda_warp

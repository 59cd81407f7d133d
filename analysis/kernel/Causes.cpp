#include "analysis/kernel/Causes.h"
#include "analysis/isa/PtxParser.h"
#include "analysis/source/UserCode.h"
#include "analysis/source/Walk.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace cuda_warp {

/// A value's definitions are followed up to this many.
static constexpr size_t MaxDefinitions = 16;

Causes::Body::Body(const FunctionDecl *Function)
    : Parents(Function->getBody()) {
  walk(Function->getBody(), [&](const Stmt *S) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    if (Assignment && Assignment->isAssignmentOp())
      if (const auto *Name =
              dyn_cast<DeclRefExpr>(Assignment->getLHS()->IgnoreParens()))
        Assigned[Name->getDecl()].push_back(Assignment->getRHS());
    if (const auto *Return = dyn_cast<ReturnStmt>(S);
        Return && Return->getRetValue())
      Returned.push_back(Return->getRetValue());
    return true;
  });
}

void Causes::addDefinitions(const Expr *Use, const CallPath *Frame,
                            Ranges &Into) {
  const SourceManager &Sources =
      Frame->Callee->getASTContext().getSourceManager();
  auto Note = [&](SourceRange Range) {
    if (!Sources.isInSystemHeader(Range.getBegin()) &&
        !llvm::is_contained(Into, Range))
      Into.push_back(Range);
  };
  // The frame is null once the trail leaves the calls that led here.
  llvm::SmallSetVector<std::pair<const Expr *, const CallPath *>, 8> Pending;
  auto Follow = [&](ArrayRef<const Expr *> Values, const CallPath *In) {
    for (const Expr *Value : Values.take_front(MaxDefinitions))
      if (Value && Pending.size() < MaxDefinitions &&
          Pending.insert({Value, In}))
        Note(Sources.getExpansionRange(Value->getSourceRange()).getAsRange());
  };
  Pending.insert({Use, Frame});
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    auto [Value, In] = Pending[Next];
    walk(Value, [&](const Stmt *S) {
      if (isa<IntegerLiteral>(S) && S->getBeginLoc().isMacroID())
        if (SourceLocation Spelled = Sources.getSpellingLoc(S->getBeginLoc());
            Spelled != Sources.getFileLoc(S->getBeginLoc()) &&
            Sources.getFileEntryRefForID(Sources.getFileID(Spelled)))
          Note(Spelled);
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (!Name || !isUserCode(Name->getDecl()))
        return true;
      if (const auto *Helper = dyn_cast<FunctionDecl>(Name->getDecl());
          Helper && Helper->hasBody())
        Follow(bodyOf(Helper).Returned, nullptr);
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(Variable);
      if (Parameter && In &&
          declaresSameEntity(In->Callee,
                             cast<Decl>(Parameter->getDeclContext())))
        Follow(argumentFor(Parameter, In), In->Caller);
      else if (Variable && !Parameter)
        Follow(Variable->getAnyInitializer(), In);
      if (const auto *Owner =
              Variable ? dyn_cast<FunctionDecl>(Variable->getDeclContext())
                       : nullptr;
          Owner && Owner->hasBody())
        if (auto Found = bodyOf(Owner).Assigned.find(Variable);
            Found != bodyOf(Owner).Assigned.end())
          Follow(Found->second, In);
      return true;
    });
  }
}

static const Expr *conditionOf(const Stmt *S) {
  return llvm::TypeSwitch<const Stmt *, const Expr *>(S)
      .Case<IfStmt, SwitchStmt, ForStmt, WhileStmt, DoStmt,
            AbstractConditionalOperator>(
          [](const auto *Branch) { return Branch->getCond(); })
      .Case([](const BinaryOperator *Both) {
        return Both->isLogicalOp() ? Both->getLHS() : nullptr;
      })
      .Default(nullptr);
}

void Causes::addConditionsAround(const CallPath *Step, Ranges &Into) {
  const ParentMap &Parents = bodyOf(Step->Caller->Callee).Parents;
  for (const Stmt *Around = Parents.getParent(Step->At); Around;
       Around = Parents.getParent(Around))
    if (const Expr *Condition = conditionOf(Around)) {
      const auto *For = dyn_cast<ForStmt>(Around);
      Into.push_back(For ? SourceRange(For->getLParenLoc(), For->getRParenLoc())
                         : Condition->getSourceRange());
      addDefinitions(Condition, Step->Caller, Into);
    }
}

/// Every intrinsic takes its mask first, and every instruction last.
static const Expr *maskAt(const CallPath *Step) {
  if (const auto *Call = dyn_cast<CallExpr>(Step->At))
    return Call->getNumArgs() ? Call->getArg(0) : nullptr;
  const auto *Asm = dyn_cast<GCCAsmStmt>(Step->At);
  if (!Asm)
    return nullptr;
  SmallVector<StringRef> Names(Asm->getNumOutputs());
  for (unsigned Input = 0; Input < Asm->getNumInputs(); ++Input)
    Names.push_back(Asm->getInputName(Input));
  std::vector<PtxStatement> Statements = parsePtx(Asm->getAsmString(), Names);
  const PtxExpression &Mask = Statements[Step->Index].Operands.back().Parts[0];
  uint64_t Input = Mask.Value - Asm->getNumOutputs();
  return Mask.Kind == PtxExpression::AsmOperand && Input < Asm->getNumInputs()
             ? Asm->getInputExpr(Input)
             : nullptr;
}

void Causes::addTo(Finding &Found, const Violation &Cause) {
  SitePath Path(Cause.Site);
  for (const CallPath *Step : Path.steps())
    if (isUserCode(Step->Caller->Callee) && Step->Caller->Callee->hasBody())
      addConditionsAround(Step, Found.Context);
  for (const Guard *G :
       llvm::concat<const Guard *const>(Cause.Guards, Cause.Selecting))
    if (isUserCode(G->Frame->Callee))
      addDefinitions(G->Condition, G->Frame, Found.Context);

  const CallPath *Last = Path.steps().back();
  if (const Expr *Mask =
          Cause.Op->Rule == Contract::MaskedLanes ? maskAt(Last) : nullptr)
    addDefinitions(Mask, Last->Caller, Found.MaskDefinitions);
}

} // namespace cuda_warp

#include "analysis/kernel/Places.h"
#include "analysis/source/Names.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_warp {

/// A wrapper has at most this many statements, and no branch or loop.
static constexpr unsigned MaxWrapperStatements = 4;

static bool isIntrinsic(const FunctionDecl *Function) {
  return Function && Function->getIdentifier() &&
         Function->getName().starts_with("__") && !isUserCode(Function) &&
         Function->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

static bool isThinWrapper(const FunctionDecl *Function) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Function->getBody());
  return Body && !isLambdaCallOperator(Function) &&
         Body->size() <= MaxWrapperStatements &&
         llvm::all_of(Body->body(),
                      llvm::IsaPred<Expr, DeclStmt, GCCAsmStmt, ReturnStmt>);
}

SourceLocation locOf(const CallPath *Step) {
  // A destructor runs where its object was declared.
  const auto *Call = dyn_cast<CXXMemberCallExpr>(Step->At);
  return Call ? Call->getExprLoc() : Step->At->getBeginLoc();
}

const Expr *argumentFor(const ParmVarDecl *Parameter, const CallPath *Frame) {
  unsigned Index = Parameter->getFunctionScopeIndex();
  const Expr *Argument = nullptr;
  if (const auto *Call = dyn_cast_if_present<CallExpr>(Frame->At)) {
    Index +=
        isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Frame->Callee);
    Argument = Index < Call->getNumArgs() ? Call->getArg(Index) : nullptr;
  } else if (const auto *Made =
                 dyn_cast_if_present<CXXConstructExpr>(Frame->At)) {
    Argument = Index < Made->getNumArgs() ? Made->getArg(Index) : nullptr;
  }
  return isa_and_present<CXXDefaultArgExpr>(Argument) ? nullptr : Argument;
}

SitePath::SitePath(const CallPath *Site) {
  for (; Site->Caller; Site = Site->Caller) {
    if (isIntrinsic(Site->Callee))
      Steps.clear();
    Steps.push_back(Site);
  }
  std::ranges::reverse(Steps);
}

const CallPath *SitePath::userStep() const {
  for (const CallPath *Step : llvm::reverse(Steps)) {
    const FunctionDecl *Holder = Step->Caller->Callee;
    if (isUserCode(Holder) && (Step == Steps.front() || !isThinWrapper(Holder)))
      return Step;
  }
  for (const CallPath *Step : Steps)
    if (isUserCode(Step->Caller->Callee))
      return Step;
  return nullptr;
}

SourceLocation SitePath::userLoc() const {
  if (const CallPath *Step = userStep())
    return locOf(Step);
  ArrayRef<const CallPath *> Outer = Steps;
  while (Outer.size() > 1 && isThinWrapper(Outer.back()->Caller->Callee))
    Outer = Outer.drop_back();
  return locOf(Outer.back());
}

std::string SitePath::nameOf(const Operation &Op) const {
  const CallPath *Last = Steps.back();
  if (&Op == &operationOf(Synthetic::StatedShape))
    return Op.Name.str();
  if (Op.Rule == Contract::DeclaredBlock)
    return (topNamespaceOf(Last->Callee) + "::" + displayName(Last->Callee))
        .str();
  if (Last->Callee && !namesParticipants(Op.Rule) &&
      isUserCode(Last->Caller->Callee))
    return displayName(Last->Callee);
  return Op.Name.str();
}

static bool encloses(SourceRange Outer, SourceRange Inner,
                     const SourceManager &Sources) {
  CharSourceRange Text = Sources.getExpansionRange(Outer);
  SourceLocation Loc = Sources.getExpansionLoc(Inner.getBegin());
  return Text.getBegin() <= Loc && Loc <= Text.getEnd();
}

Finding describeViolation(const Violation &B, const Launch &L,
                          BlockShape Shape) {
  const SourceManager &Sources =
      L.Kernel->Decl->getASTContext().getSourceManager();
  SitePath Path(B.Site);
  Finding Found{.Check = B.Check,
                .Operation = Path.nameOf(*B.Op),
                .Rule = B.Op->Rule,
                .What = B.What,
                .Shape = Shape,
                .Source = L.Source};
  if (B.Related)
    Found.Related = SitePath(B.Related).userLoc();

  // Inside a library, only the way in and the instruction are of interest.
  for (const CallPath *Step : Path.steps())
    if (Step == Path.steps().back() || Step == Path.steps().front() ||
        isUserCode(Step->Caller->Callee) ||
        (!B.Guards.empty() && Step->Caller == B.Guards[0]->Frame))
      Found.Path.push_back(
          {locOf(Step), Step->Callee ? displayName(Step->Callee) : ""});

  auto Show = [&](SourceRange Range) {
    if (llvm::none_of(Found.Guards, [&](SourceRange Shown) {
          return encloses(Shown, Range, Sources);
        }))
      Found.Guards.push_back(Range);
  };
  for (const Guard *G : B.Guards)
    Show(G->Condition->IgnoreImplicit()->getSourceRange());
  for (const Guard *G : B.Guards)
    if (G->Test)
      Show(G->Test.as<Expr>()->getSourceRange());
  for (const Guard *G : llvm::reverse(B.Selecting)) {
    SourceRange Range = G->Condition->IgnoreImplicit()->getSourceRange();
    if (isUserCode(G->Frame->Callee) &&
        llvm::none_of(
            llvm::concat<SourceRange>(Found.Guards, Found.OuterGuards),
            [&](SourceRange Shown) {
              return encloses(Shown, Range, Sources) ||
                     encloses(Range, Shown, Sources);
            }))
      Found.OuterGuards.push_back(Range);
  }
  Found.GuardIsNegated = !B.Guards.empty() && B.Guards[0]->IsNegated;

  if (!B.Guards.empty() && isUserCode(B.Guards[0]->Frame->Callee) &&
      B.What.Kind != FaultKind::SlotOverwritten)
    Found.Loc = Found.Guards[0].getBegin();
  else if (Path.userStep())
    Found.Loc = Path.userLoc();
  else
    Found.Loc = L.Source.UserCall.isValid() ? L.Source.UserCall : L.Source.Loc;
  return Found;
}

} // namespace cuda_warp

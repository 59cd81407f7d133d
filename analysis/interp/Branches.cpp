// Branches and jumps: where the active threads part, and where they join.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

static constexpr size_t MaxReturnTests = 16;

void Evaluator::jump(const void *Target) {
  Cond Threads = std::exchange(M.Active, Never);
  if (Threads != Never)
    frame().Jumped.push_back({Target, M.Conds.either(land(Target), Threads)});
}

Cond Evaluator::land(const void *Target) {
  Cond Threads = frame().jumpedTo(Target);
  llvm::erase_if(frame().Jumped,
                 [&](const auto &Entry) { return Entry.first == Target; });
  return Threads;
}

void Evaluator::branch(const Expr *Condition, const Value &Holds,
                       llvm::function_ref<void()> Then,
                       llvm::function_ref<void()> Else, bool ElseFirst) {
  struct Arm {
    Cond Entered, Left;
    const Guard *Own, *Last;
  } Arms[2];
  Cond Before = M.Active;
  const Guard *Outside = M.Guards;
  for (bool Side : {!ElseFirst, ElseFirst}) {
    M.Active = Before;
    M.Guards = Outside;
    M.enterGuard(Condition, Holds, Side);
    Arms[Side] = {M.Active, Never, M.Guards};
    if (M.Active != Never)
      Side ? Then() : Else();
    Arms[Side].Left = M.Active;
    Arms[Side].Last = M.Guards;
  }
  M.Active = M.Conds.either(Arms[0].Left, Arms[1].Left);
  M.Guards = Outside;
  if (M.Active == Before)
    return;

  // Threads have left, so the tests that let them go guard what follows.
  for (bool Side : {true, false}) {
    const Arm &This = Arms[Side], &Other = Arms[!Side];
    if (This.Left == This.Entered)
      continue;
    if (Other.Own != Outside && Other.Left != Never)
      M.pushGuard(*Other.Own);
    else if (This.Own != Outside && This.Left != Never)
      M.pushGuard(*This.Own);
    SmallVector<const Guard *> Inner;
    if (This.Left != Never)
      for (const Guard *G = This.Last; depthOf(G) > depthOf(This.Own);
           G = G->Outer)
        Inner.push_back(G);
    for (const Guard *G : llvm::reverse(Inner))
      M.pushGuard(*G);
  }
}

static bool endsInReturn(const Stmt *S) {
  while (const auto *Block = dyn_cast_if_present<CompoundStmt>(S))
    S = Block->body_back();
  return isa_and_present<ReturnStmt>(S);
}

void Evaluator::executeIf(const IfStmt *If) {
  if (If->isConsteval())
    return execute(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  Value Holds = test(If->getCond());
  // Nested dispatches that return on each error have too many ways through.
  // Past a limit, the host is taken not to return early.
  if (Host && !Host->needsEveryTest() && !If->getElse() &&
      endsInReturn(If->getThen()) &&
      !(M.U.Graph.effectsOf(If->getThen()) & Launches) &&
      !M.Conds.isKnown(M.Conds.simplify(M.T.isNonZero(Holds.T), M.Active)) &&
      M.Conds.partsOf(frame().jumpedTo(nullptr)).Questions.size() >
          MaxReturnTests)
    return;
  // Threads that are about to return have exited as far as the other arm can
  // tell, so their arm goes first.
  bool ElseFirst = endsInReturn(If->getElse()) && !endsInReturn(If->getThen());
  bool Dispatches =
      Host && If->getElse() && !isa<Known>(Holds.T) &&
      M.U.Graph.effectsOf(ElseFirst ? If->getThen() : If->getElse()) & Launches;
  Memory::SetAside FirstArm;
  auto Walk = [&](const Stmt *Arm, bool IsFirst) {
    if (Dispatches && IsFirst)
      FirstArm = M.Mem.setAside([&] { execute(Arm); });
    else
      execute(Arm);
  };
  branch(
      If->getCond(), Holds, [&] { Walk(If->getThen(), !ElseFirst); },
      [&] { Walk(If->getElse(), ElseFirst); }, ElseFirst);
  if (Dispatches)
    M.Mem.restore(std::move(FirstArm));
}

void Evaluator::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Expr *Subject = Switch->getCond();
  Value Selector = evaluate(Subject);
  IntType Type = Types.integerType(Subject->getType()).value_or(AddressType);

  Cond Before = M.Active, Unmatched = Before;
  const Guard *Outside = M.Guards;
  const void *Default = Switch;
  Value Provenance = M.V.truthOf(Selector, Subject);
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    auto Is = [&](Relation Rel, const Expr *Bound) {
      M.Active = Before;
      return M.V.holds(Rel, Selector, evaluate(Bound), Type);
    };
    Cond Matches = Case->caseStmtIsGNURange()
                       ? M.Conds.both(Is(Relation::GE, Case->getLHS()),
                                      Is(Relation::LE, Case->getRHS()))
                       : Is(Relation::EQ, Case->getLHS());
    M.Active = M.Conds.both(Unmatched, Matches);
    Unmatched = M.Conds.without(Unmatched, Matches);
    jump(Label);
  }
  M.Active = Unmatched;
  jump(Default);

  if (Selector.From & FromThread)
    M.pushGuard({nullptr, 0, Subject, false, Provenance.From, Provenance.Test,
                 M.pathOf(frame()), Before, Never});
  {
    llvm::SaveAndRestore<const Stmt *> Break(BreakTarget, Switch);
    ++frame().OpenLabels;
    execute(Switch->getBody());
    --frame().OpenLabels;
  }
  M.Active = M.Conds.either(M.Active, land(Switch));
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (land(Label) != Never)
      giveUp(GapKind::NestedCase, Label);
  if (M.Active == Before)
    M.Guards = Outside;
}

void Evaluator::executeLabel(const Stmt *Label, const Stmt *Next) {
  M.Active = M.Conds.either(M.Active, land(Label));
  execute(Next);
}

} // namespace cuda_warp

// Loops: unrolled while they are known and cheap, then walked all at once.

#include "analysis/interp/Evaluator.h"
#include "analysis/interp/Widening.h"

using namespace clang;

namespace cuda_warp {

static constexpr unsigned MaxUnrolled = 256;
/// Steps that unrolling may take, where a verdict can depend on the iteration
/// and where it hardly can.
static constexpr uint64_t TellingUnrollSteps = 20'000, UnrollSteps = 2'000;
/// Each walk must make some value less uniform, which soon has to end.
static constexpr unsigned MaxWalks = 24;

/// Whether the contract of \p E is about an address, a count or a mask.
static bool dependsOnOperands(const Event &E) {
  return E.Op->Does != Role::Elect &&
         llvm::is_contained({Contract::OncePerObject, Contract::MaskedLanes,
                             Contract::NamedBarrier, Contract::Arrival},
                            E.Op->Rule);
}

bool Evaluator::iterate(const LoopParts &Loop) {
  size_t OuterScope = Scopes.size();
  bool IsCounted = false;
  auto Test = [&] {
    if (Loop.TestVariable)
      declare(Loop.TestVariable, Loop.Loop);
    if (!Loop.Test || M.Active == Never)
      return;
    Value Holds = test(Loop.Test);
    IsCounted =
        !isa<IntegerLiteral, CXXBoolLiteralExpr>(
            Loop.Test->IgnoreParenImpCasts()) &&
        M.Conds.isKnown(M.Conds.simplify(M.T.isNonZero(Holds.T), M.Active));
    Cond Leaving = M.enterGuard(Loop.Test, Holds, true);
    llvm::SaveAndRestore Staying(M.Active, Leaving);
    jump(Loop.Loop);
  };

  if (Loop.TestsFirst)
    Test();
  {
    llvm::SaveAndRestore Break(BreakTarget, Loop.Loop);
    llvm::SaveAndRestore<const void *> Continue(ContinueTarget, &Loop);
    Cond Entered = M.Active;
    const Guard *Outside = M.Guards;
    execute(Loop.Element);
    execute(Loop.Body);
    M.Active = M.Conds.either(M.Active, land(&Loop));
    if (M.Active == Entered)
      M.Guards = Outside;
  }
  execute(Loop.Increment);
  if (!Loop.TestsFirst)
    Test();
  runCleanups(Scopes, OuterScope);
  return IsCounted;
}

/// Whether the next test ends the loop, so that no walk has to stand for more.
bool Evaluator::isAboutToEnd(const LoopParts &Loop) {
  return Loop.TestsFirst && Loop.Test && !Loop.TestVariable &&
         M.U.Graph.isPure(Loop.Test) &&
         M.Conds.both(M.Active, M.T.isNonZero(test(Loop.Test).T)) == Never;
}

void Evaluator::iterateAtOnce(const LoopParts &Loop, Memory::Changes Changed) {
  Conditions &Conds = M.Conds;
  const Cond Looping = M.Active, ExitedBefore = M.Exited;
  const Guard *Guards = M.Guards;
  const auto JumpedBefore = frame().Jumped;
  const size_t Events = M.Log.Events.size();
  llvm::SaveAndRestore Identity(M.Loop, ++Loops);

  // Threads in one class leave the loop in the same iteration.
  Partition Leaving = M.T.wholeBlock();
  Ignorance Why = Ignorance::Loop;
  Widening Forgetting(M, Looping);
  Forgetting.widen(Changed, Looping, /*Again=*/true);
  Cond Head = Looping;
  for (unsigned Walk = 1;; ++Walk) {
    if (Leaving != M.T.wholeBlock())
      M.Active = Conds.both(Looping, M.T.ask(Leaving, Why));
    Head = M.Active;
    {
      Memory::Journal Writes(M.Mem);
      iterate(Loop);
      Changed = std::move(Writes.Before);
    }
    if (Halted)
      return;
    Cond Stays = Conds.simplify(M.Active, Head);
    Why = std::max(Why, M.T.whyUnknown(Stays));
    Partition Finer =
        Forgetting.amongLooping(M.T.refine(Leaving, M.T.classesOf(Stays)));
    bool Diverged = std::exchange(Leaving, Finer) != Finer;
    if (!Forgetting.widen(Changed, M.Active, Diverged) && !Diverged)
      break;
    if (Walk == MaxWalks)
      return giveUp(GapKind::BudgetSpent, "loop", Loop.Loop);
    M.Log.Events.resize(Events);
    frame().Jumped = JumpedBefore;
    M.Exited = ExitedBefore;
    M.Guards = Guards;
    M.Active = Looping;
  }
  Forgetting.finish(Changed, Conds.without(Head, M.Active), Leaving);

  // The walk shows who leaves in one iteration. Over all of them, any of those
  // threads may take each way out, and in the end every thread takes one.
  auto Ways = std::exchange(frame().Jumped, JumpedBefore);
  for (auto &[Target, Threads] : Ways)
    Threads = Conds.without(Threads, frame().jumpedTo(Target));
  Ways.push_back(
      {&M.Exited,
       Conds.without(std::exchange(M.Exited, ExitedBefore), ExitedBefore)});
  Cond Left = Looping;
  while (!Ways.empty()) {
    auto [Target, Threads] = Ways.pop_back_val();
    ThreadSet HaveOtherWay;
    for (const auto &Other : Ways)
      HaveOtherWay |= Conds.possible(Other.second);
    Cond Takes = Conds.of(Conds.possible(Threads));
    if (HaveOtherWay.intersects(Conds.possible(Threads)))
      Takes = Conds.select(
          Conds.of(HaveOtherWay),
          Conds.both(Takes,
                     M.T.ask(M.T.refine(Leaving,
                                        Forgetting.amongLooping(M.T.classesOf(
                                            Conds.simplify(Threads, Looping)))),
                             Why)),
          Takes);
    M.Active = Conds.both(Left, Takes);
    Left = Conds.without(Left, Takes);
    if (Target == &M.Exited)
      M.Exited = Conds.either(M.Exited, std::exchange(M.Active, Never));
    else
      jump(Target);
  }
}

void Evaluator::executeLoop(const LoopParts &Loop) {
  const Cond Before = M.Active;
  const Guard *Outside = M.Guards;
  uint64_t Start = M.T.Steps;
  const size_t Events = M.Log.Events.size();
  const uint64_t IndexTests = M.IndexTests;
  bool IsTelling = false;

  for (unsigned Count = 1; !Halted && M.Active != Never; ++Count) {
    Cond Head = M.Active;
    const Guard *Guards = M.Guards;
    size_t Kernels = Host ? Host->kernelsSeen() : 0;
    Memory::Changes Changed;
    bool IsCounted;
    {
      Memory::Journal Writes(M.Mem);
      IsCounted = iterate(Loop);
      Changed = std::move(Writes.Before);
    }
    if (Halted || M.Active == Never)
      break;
    if (M.Active == Head)
      M.Guards = Guards;
    // A walk for all iterations would lose which kernels they launch.
    if (Host && Host->kernelsSeen() != Kernels)
      Start = M.T.Steps;
    IsTelling = IsTelling ||
                llvm::any_of(ArrayRef(M.Log.Events).drop_front(Events),
                             [&](const Event &E) {
                               return dependsOnOperands(E) ||
                                      (M.IndexTests != IndexTests &&
                                       E.Op->Rule < Contract::OneValuePerSlot);
                             });
    bool IsKnown =
        IsCounted || M.Conds.isKnown(M.Conds.simplify(M.Active, Head));
    if (!IsKnown || Count == MaxUnrolled || Changed.empty() ||
        M.T.Steps - Start > (IsTelling ? TellingUnrollSteps : UnrollSteps)) {
      if (IsKnown && isAboutToEnd(Loop)) {
        jump(Loop.Loop);
        break;
      }
      if (!IsKnown &&
          M.T.whyUnknown(M.Conds.simplify(M.Active, Head)) == Ignorance::Memory)
        for (Event &E : llvm::drop_begin(M.Log.Events, Events))
          if (E.Op == &PollMark)
            E.Op = &SpinMark;
      iterateAtOnce(Loop, std::move(Changed));
      break;
    }
  }
  M.Active = land(Loop.Loop);
  if (M.Active == Before)
    M.Guards = Outside;
}

} // namespace cuda_warp

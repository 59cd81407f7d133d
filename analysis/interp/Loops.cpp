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
/// The accesses of a loop that synchronises are watched for two rounds that
/// cost a million steps each, for 14 of 20,000, or for 200 of 100.
static constexpr uint64_t MinWatchedRounds = 2,
                          WatchedRoundsTimesSteps = 4'000'000;
/// Multiplies the limits on unrolling any other loop that has accesses.
static constexpr unsigned WatchedUnrollFactor = 16;

/// Whether the verdict on \p E can change from one iteration to the next.
/// \p TestsIndex says that the loop picks threads by a test that is known.
static bool dependsOnIteration(const Event &E, bool TestsIndex) {
  Contract Rule = E.Op->Rule;
  if (TestsIndex)
    return Rule != Contract::None && Rule != Contract::OneValuePerSlot;
  return E.Op->Does != Action::Elect &&
         llvm::is_contained({Contract::OncePerObject, Contract::MaskedLanes,
                             Contract::NamedBarrier, Contract::Arrival},
                            Rule);
}

Evaluator::Iteration Evaluator::iterate(const LoopParts &Loop) {
  size_t OuterScope = Scopes.size();
  Iteration Done;
  auto Test = [&] {
    if (Loop.TestVariable)
      declare(Loop.TestVariable, Loop.Loop);
    if (!Loop.Test || M.Active == Never)
      return;
    Value Holds = test(Loop.Test);
    Done.IsCounted =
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
    Done.Entered = M.Active;
    const Guard *Outside = M.Guards;
    execute(Loop.Element);
    execute(Loop.Body);
    M.Active = M.Conds.either(M.Active, land(&Loop));
    if (M.Active == Done.Entered)
      M.Guards = Outside;
  }
  execute(Loop.Increment);
  if (!Loop.TestsFirst)
    Test();
  runCleanups(Scopes, OuterScope);
  return Done;
}

std::optional<Cond> Evaluator::passingNextTest(const LoopParts &Loop) {
  if (!Loop.TestsFirst || !Loop.Test || Loop.TestVariable ||
      !M.U.Graph.isPure(Loop.Test))
    return std::nullopt;
  return M.Conds.both(M.Active, M.T.isNonZero(test(Loop.Test).T));
}

/// What an answer about the rounds of \p Loop depends on, for a concrete run.
static Definition lostIn(const Stmt *Loop, Machine &M) {
  if (!M.Setting.Concrete)
    return {};
  return M.T.define(
      Definition::Unresolved,
      M.T.opaque(M.T.eachThread(), Imprecision::Loop, {.Origin = Loop}));
}

void Evaluator::iterateAtOnce(const LoopParts &Loop, Memory::Changes Changed,
                              size_t FirstEvent) {
  Conditions &Conds = M.Conds;
  const Cond Looping = M.Active;
  const Guard *Guards = M.Guards;
  const LoopEntry Entry{M.Exited, frame().Jumped};
  const size_t Events = M.Log.Events.size();
  llvm::SaveAndRestore Identity(M.Loop, ++M.Loops);

  // Threads in one class leave the loop in the same iteration.
  Partition Leaving = M.T.wholeBlock();
  Imprecision Why = Imprecision::Loop;
  Widening Forgetting(M, Looping, Loop.Loop);
  Forgetting.widen(Changed, Looping, /*Again=*/true);
  Cond Head = Looping, Entered = Never;
  for (unsigned Walk = 1;; ++Walk) {
    if (Leaving != M.T.wholeBlock())
      M.Active =
          Conds.both(Looping, M.T.ask(Leaving, Why, lostIn(Loop.Loop, M)));
    Head = M.Active;
    {
      Memory::Journal Writes(M.Mem);
      Entered = iterate(Loop).Entered;
      Changed = std::move(Writes.Before);
    }
    if (Halted)
      return;
    Cond Stays = Conds.simplify(M.Active, Head);
    Why = dominant(Why, M.T.whyUnknown(Stays));
    Partition Finer =
        Forgetting.amongLooping(M.T.refine(Leaving, M.T.classesOf(Stays)));
    bool Diverged = std::exchange(Leaving, Finer) != Finer;
    if (!Forgetting.widen(Changed, M.Active, Diverged) && !Diverged)
      break;
    if (Walk == MaxWalks && !Host)
      return giveUp(GapKind::LoopBudget, Loop.Loop);
    // The launches that follow are worth more than what the loop changes.
    if (Walk >= MaxWalks)
      for (Object *Unsettled : llvm::make_first_range(Changed))
        Unsettled->HasEscaped = true;
    if (Walk == 2 * MaxWalks)
      return giveUp(GapKind::LoopBudget, Loop.Loop);
    M.Log.Events.resize(Events);
    frame().Jumped = Entry.Jumped;
    M.Exited = Entry.Exited;
    M.Guards = Guards;
    M.Active = Looping;
  }
  if (M.mayBeSpin(FirstEvent)) {
    // In `while (!done)`, a thread leaves for what the round before has seen.
    std::optional<Cond> Staying = passingNextTest(Loop);
    M.noteSpin(FirstEvent, Events,
               Staying ? Conds.without(Entered, *Staying)
                       : Conds.without(Head, M.Active));
  }
  Forgetting.finish(Changed, Conds.without(Head, M.Active), Leaving);
  leaveLoop(Looping, Forgetting, Leaving, Why, Entry);
}

/// The walk shows who leaves in one iteration. Over all of them, any of those
/// threads may take each way out, and in the end every thread takes one.
void Evaluator::leaveLoop(Cond Looping, Widening &Forgetting, Partition Leaving,
                          Imprecision Why, const LoopEntry &Entry) {
  Conditions &Conds = M.Conds;
  auto Ways = std::exchange(frame().Jumped, Entry.Jumped);
  for (auto &[Target, Threads] : Ways)
    Threads = Conds.without(Threads, frame().jumpedTo(Target));
  Ways.push_back(
      {&M.Exited,
       Conds.without(std::exchange(M.Exited, Entry.Exited), Entry.Exited)});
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
                             Why, lostIn(Forgetting.Loop.as<Stmt>(), M))),
          Takes);
    M.Active = Conds.both(Left, Takes);
    Left = Conds.without(Left, Takes);
    if (Target == &M.Exited)
      M.exit();
    else
      jump(Target);
  }
}

void Evaluator::executeEveryRound(const LoopParts &Loop) {
  const uint64_t Start = M.T.Steps;
  const bool WasMuted = Watcher && Watcher->IsMuted;
  uint64_t Rounds = 0;
  for (size_t Outer = LiveLocals.size();
       !Halted && M.Active != Never && Concrete->require(M.Active, Loop.Loop);
       release(Outer)) {
    if (Watcher && Rounds >= MinWatchedRounds &&
        Rounds * (M.T.Steps - Start) > WatchedRoundsTimesSteps &&
        passingNextTest(Loop) != Never)
      Watcher->mute(true);
    iterate(Loop);
    ++Rounds;
  }
  M.Active = land(Loop.Loop);
  if (Watcher)
    Watcher->mute(WasMuted);
}

void Evaluator::executeLoop(const LoopParts &Loop) {
  if (Concrete &&
      (M.U.Graph.effectsOf(Loop.Loop) & Orders || Concrete->follows(Loop.Loop)))
    return executeEveryRound(Loop);

  const Cond Before = M.Active;
  const Guard *Outside = M.Guards;
  uint64_t Start = M.T.Steps;
  const size_t Events = M.Log.Events.size();
  const uint64_t IndexTests = M.IndexTests, TensorMaps = M.TensorMaps;
  const uint64_t Accesses = Watcher ? Watcher->Accesses : 0,
                 Polls = Watcher ? Watcher->Polls : 0;
  bool IsTelling = false;

  for (unsigned Count = 1; !Halted && M.Active != Never; ++Count) {
    Cond Head = M.Active;
    const Guard *Guards = M.Guards;
    size_t Kernels = Host ? Host->kernelsSeen() : 0;
    Memory::Changes Changed;
    bool IsCounted;
    {
      Memory::Journal Writes(M.Mem);
      IsCounted = iterate(Loop).IsCounted;
      Changed = std::move(Writes.Before);
    }
    if (Halted || M.Active == Never)
      break;
    if (M.Active == Head)
      M.Guards = Guards;
    // A walk for all iterations would lose which kernels they launch.
    if (Host && Host->kernelsSeen() != Kernels)
      Start = M.T.Steps;
    IsTelling =
        IsTelling ||
        llvm::any_of(ArrayRef(M.Log.Events).drop_front(Events),
                     [&](const Event &E) {
                       return dependsOnIteration(E, M.IndexTests != IndexTests);
                     });
    // Such a loop builds the parameters of later launches.
    IsTelling |= M.TensorMaps != TensorMaps &&
                 !(M.U.Graph.effectsOf(Loop.Loop) & Launches);
    bool IsKnown =
        IsCounted || M.Conds.isKnown(M.Conds.simplify(M.Active, Head));
    bool IsWatched =
        Watcher && !Watcher->IsMuted &&
        (Watcher->Accesses != Accesses || Watcher->needs(Loop.Loop));
    IsTelling |= IsWatched;
    unsigned Factor = IsWatched   ? WatchedUnrollFactor
                      : IsTelling ? M.Setting.UnrollFactor
                                  : 1;
    // A vector moves its elements in a loop, however large they are.
    bool MovesElements =
        Host && M.Setting.WantsNumbers && frame().Function->isInStdNamespace();
    uint64_t Allowance =
        IsTelling || MovesElements || IsInNeededCall
            ? TellingUnrollSteps *
                  (MovesElements ? M.Setting.UnrollFactor : Factor)
            : UnrollSteps;
    if (!IsKnown || Count >= MaxUnrolled * Factor || Changed.empty() ||
        M.T.Steps - Start > Allowance) {
      if (IsKnown && passingNextTest(Loop) == Never) {
        jump(Loop.Loop);
        break;
      }
      if (!IsKnown && M.T.whyUnknown(M.Conds.simplify(M.Active, Head)) ==
                          Imprecision::Memory)
        for (Event &E : llvm::drop_begin(M.Log.Events, Events))
          if (E.marks(Progress::Poll))
            E.What = Progress{Progress::Spin};
      if (Watcher && Watcher->Polls != Polls &&
          (Changed.empty() ||
           (!IsKnown && M.T.whyUnknown(M.Conds.simplify(M.Active, Head)) !=
                            Imprecision::RunTimeValue)))
        Watcher->Spins = true;
      // The rounds so far stand for the rest of a loop that is only long.
      bool Mutes = IsWatched && IsKnown && !Changed.empty();
      if (Mutes)
        Watcher->mute(true);
      iterateAtOnce(Loop, std::move(Changed), Events);
      if (Mutes) {
        llvm::SaveAndRestore Everyone(M.Active, Head);
        Watcher->mute(false);
      }
      break;
    }
  }
  M.Active = land(Loop.Loop);
  if (M.Active == Before)
    M.Guards = Outside;
}

} // namespace cuda_warp

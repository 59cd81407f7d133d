// Starting, suspending and stopping a strand.

#include "analysis/pipeline/Strand.h"

using namespace clang;

namespace cuda_warp {

/// How far a strand runs ahead of the play.
static constexpr unsigned MaxUnplayedSteps = 512;
/// Steps for a call that does not synchronise, before it is skipped.
static constexpr uint64_t CallAllowance = 100;

Strand::Strand(ClusterRun &Run, unsigned Block, const ThreadSet &Threads)
    : Run(Run), Block(Block), Rank(Block % Run.Code.ClusterSize),
      Threads(Threads),
      Recorder(Run.Setup.Watches ? std::make_unique<AccessRecorder>(*this, M)
                                 : nullptr),
      M(Run.Setup.U,
        {.Shape = Run.Code.Shape,
         .CallAllowance = CallAllowance,
         .StepLimit = Run.Setup.StepLimit,
         .WantsNumbers = true,
         .Concrete = this,
         .Watcher = Recorder.get(),
         .Inserted = Run.Setup.Watches.value_or(Watch()).Inserted}),
      Walk([this] { evaluate(); }) {}

Strand::~Strand() { M.IsStopped = true; }

void Strand::setRegisters() {
  auto Set = [&](const Twine &Name, int64_t Number) {
    M.SpecialRegisters[Name.str()] = M.V.constant(Number);
  };
  const LaunchInput &Input = Run.Setup.Input;
  Set("cluster_ctarank", Rank);
  Set("cluster_nctarank", Run.Code.ClusterSize);
  Set("is_explicit_cluster", Input.HasCluster);

  int64_t Place = Rank;
  for (auto [Axis, First, Size, Extent, Given] :
       llvm::zip(StringRef("xyz"), Run.clusterAt(Run.clusterOf(Block)),
                 Input.Cluster, Run.grid(), Input.Grid)) {
    Set("ctaid." + Twine(Axis), First + Place % Size);
    Set("cluster_ctaid." + Twine(Axis), Place % Size);
    Set("cluster_nctaid." + Twine(Axis), Size);
    Set("clusterid." + Twine(Axis), First / Size);
    Place /= Size;
    if (Given || Run.Given.GuessesGrid) {
      Set("nctaid." + Twine(Axis), Extent);
      Set("nclusterid." + Twine(Axis), Extent / Size);
    }
  }
}

void Strand::evaluate() {
  setRegisters();
  if (Recorder)
    Recorder->start();
  std::vector<KnownArgument> Arguments;
  for (KnownArgument Guessed : Run.Given.Arguments) {
    Guessed.Number = Guessed.End - Guessed.Begin > 8 ? Run.Setup.Guess
                                                     : Run.Setup.Guess != 0;
    Arguments.push_back(Guessed);
    Run.ReadsGuess = true;
  }
  llvm::append_range(Arguments, Run.Setup.Input.Arguments);

  M.Active = M.Conds.of(Threads);
  Evaluator(M).run(Run.Setup.Kernel.Decl, Arguments);
  if (M.Conds.isExhausted())
    demandLatestQuestions();
  if (!M.Gaps.empty() && !Doubt) {
    Doubt = M.Gaps[0].Kind == GapKind::StepBudget
                ? OrderDoubt::StepBudget
                : OrderDoubt::KernelIncomplete;
    DoubtLoc = M.Gaps[0].CauseLoc;
  }
  if (!Doubt && !M.IsStopped)
    add({Step::Exit}, Threads - Exited);
}

bool Strand::isReady() const {
  return !Walk.hasEnded() && !IsPolling &&
         (Awaited.empty() || (Awaited - Abandoned).isSubsetOf(idleThreads()));
}

void Strand::resume() {
  uint64_t Before = M.T.Steps;
  Walk.resume();
  Run.Steps += M.T.Steps - Before;
}

ThreadSet Strand::idleThreads() const {
  ThreadSet Idle;
  for (unsigned Warp : llvm::seq(Run.Code.Shape.warps()))
    if (Threads.lanesOf(Warp))
      Idle |= ThreadSet::ofWarp(
          Warp, Run.Play.idleLanes(Run.Code.warpOf(Block, Warp)));
  return Idle;
}

bool Strand::abandonBlocked() {
  ThreadSet Idle = idleThreads();
  if (Walk.hasEnded() || (Idle - Abandoned).empty() ||
      (Awaited - Idle).isSubsetOf(Abandoned))
    return false;
  Abandoned |= Awaited - Idle;
  return true;
}

bool Strand::failsAssertion() const {
  return llvm::any_of(M.Traps, [&](Cond Failing) {
    return M.Conds.isKnown(Failing) &&
           !M.Conds.possible(Failing).isSubsetOf(Abandoned);
  });
}

void Strand::judge() {
  if (M.Log.Events.empty())
    return;
  for (const auto &[Site, Judged] : Judge(M.T, M.Log).run()) {
    auto [Entry, IsNew] =
        Run.Judged.try_emplace(Site, ClusterRun::Judgement{true, Block});
    // No strand can tell whether another issues the same work.
    bool IsShared = !IsNew && Entry->second.Block == Block &&
                    llvm::is_contained({Contract::OneWarp, Contract::OneThread,
                                        Contract::OncePerObject},
                                       Judged.Worst->Op->Rule);
    Entry->second = {Entry->second.Holds && Judged.isProved() && !IsShared,
                     Block};
  }
}

void Strand::stop(OrderDoubt Why, const Stmt *At) {
  if (std::exchange(M.IsStopped, true))
    return;
  Doubt = Why;
  DoubtLoc = At ? At->getBeginLoc() : SourceLocation();
}

ThreadSet Strand::activeThreads() {
  if (!Abandoned.empty()) {
    Cond Gone = M.Conds.of(Abandoned);
    M.Exited = M.Conds.either(M.Exited, Gone);
    M.Active = M.Conds.without(M.Active, Gone);
  }
  return M.Conds.possible(M.Active);
}

bool Strand::require(Cond Wanted, const Stmt *At) {
  if (!M.Conds.isKnown(Wanted) && !M.IsStopped) {
    demand(Dependencies(M.T).add(Wanted));
    stop(OrderDoubt::ValueUnknown, At);
  }
  return !M.IsStopped;
}

const Known *Strand::require(const Value &Operand, const Stmt *At) {
  const Term *Given = Operand.T ? M.T.within(Operand.T, M.Active) : nullptr;
  if (const auto *Numbers = dyn_cast_if_present<Known>(Given))
    return Numbers;
  demand(Dependencies(M.T).add(Given));
  stop(OrderDoubt::ValueUnknown, At);
  return nullptr;
}

void Strand::add(Step New, const ThreadSet &Callers) {
  // After a gap, the steps are no longer the kernel's.
  if (M.IsStopped || !M.Gaps.empty())
    return;
  for (unsigned Warp : llvm::seq(Run.Code.Shape.warps()))
    if (uint32_t Lanes = Callers.lanesOf(Warp) & ~Abandoned.lanesOf(Warp)) {
      New.Lanes = Lanes;
      Run.Code.Steps[Run.Code.warpOf(Block, Warp)].push_back(New);
      ++M.T.Steps;
    }
  if (!llvm::is_contained({Step::Peek, Step::MeetInWarp, Step::Exit,
                           Step::Touch, Step::OrderLanes},
                          New.Kind))
    FailedPeeks.clear();
  if (New.Kind != Step::Exit && ++UnplayedSteps == MaxUnplayedSteps) {
    UnplayedSteps = 0;
    Walk.suspend();
  }
}

void Strand::catchUp() {
  if (M.IsStopped)
    return;
  ThreadSet Left = M.Conds.certain(M.exited()) - Exited;
  add({Step::Exit}, Left);
  Exited |= Left;

  Awaited = activeThreads();
  Walk.suspend();
  Awaited = {};
}

void Strand::forEachGroup(
    ArrayRef<const Known *> Operands,
    llvm::function_ref<void(const ThreadSet &, unsigned)> Visit) {
  for (ThreadSet Left = activeThreads(); !Left.empty();) {
    unsigned Any = Left.first();
    ThreadSet Group = Left;
    if (!llvm::all_of(Operands, std::mem_fn(&Known::isConstant))) {
      Group = {};
      for (unsigned Thread : Left)
        if (llvm::all_of(Operands, [&](const Known *K) {
              return (*K)[Thread] == (*K)[Any];
            }))
          Group.insert(Thread);
      M.T.Steps += Left.warpCount();
    }
    Visit(Group, Any);
    Left = Left - Group;
  }
}

unsigned Strand::placeAt(unsigned Other, uint32_t Offset) {
  // A rank beyond the cluster names no block, so what goes there is lost.
  return Run.Code.indexOf({Barrier::Mbarrier,
                           Other < Run.Code.ClusterSize
                               ? Block - Rank + Other
                               : Run.Code.Blocks + Other,
                           Offset});
}

} // namespace cuda_warp

#include "analysis/pipeline/ClusterRun.h"
#include "analysis/pipeline/Strand.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Polls in a row that fail while nothing else moves.
static constexpr unsigned MaxIdlePolls = 64;
static constexpr uint64_t ComparisonsPerStep = 16;
/// For a launch whose grid is not known.
static constexpr int64_t GuessedClusters = 4;
static constexpr unsigned RegistersPerMultiprocessor = 65'536,
                          MaxRegisters = 256;

/// Ptxas gives each thread what the launch bounds leave, in units of eight.
/// Without any, it ignores `setmaxnreg`.
static unsigned registersOf(const FunctionDecl *Kernel, BlockShape Shape) {
  unsigned Threads = Shape.warps() * WarpSize;
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds)
    return MaxRegisters;
  if (Bounds->getMinBlocks() && !Bounds->getMinBlocks()->isValueDependent())
    if (auto Blocks = Bounds->getMinBlocks()->getIntegerConstantExpr(
            Kernel->getASTContext()))
      Threads *= std::max<unsigned>(
          Blocks->getLimitedValue(2 * MaxThreads / Threads), 1);
  return std::min<unsigned>(
      llvm::alignDown(RegistersPerMultiprocessor / Threads, 8), MaxRegisters);
}

Extents3 ClusterRun::grid() const {
  Extents3 Grid = Setup.Input.Grid;
  for (auto [Axis, Extent] : llvm::enumerate(Grid))
    if (!Extent)
      Extent = Setup.Input.Cluster[Axis] * (Axis ? 1 : GuessedClusters);
  return Grid;
}

/// Where offsets give the sizes of a batch, the other words mostly count its
/// tiles, or pick one of its members.
int64_t ClusterRun::guessedWord() const {
  bool ReadsOffsets = llvm::any_of(Given.Regions, [&](int64_t Region) {
    return Setup.Input.OffsetTables.contains(Region);
  });
  return ReadsOffsets && Setup.Input.HasFewBatches ? FewBatches : Setup.Guess;
}

int64_t ClusterRun::clusters() const {
  Extents3 Grid = grid();
  return Grid[0] * Grid[1] * Grid[2] / Setup.Input.clusterSize();
}

Extents3 ClusterRun::clusterAt(int64_t Index) const {
  Extents3 First = grid();
  for (auto [Place, Size] : llvm::zip(First, Setup.Input.Cluster)) {
    int64_t Count = Place / Size;
    Place = Index % Count * Size;
    Index /= Count;
  }
  return First;
}

int64_t ClusterRun::clusterOf(unsigned Block) const {
  return Setup.RunsLastCluster || Block >= Code.ClusterSize ? clusters() - 1
                                                            : 0;
}

ClusterRun::ClusterRun(const RunSetup &Setup, Needs &Wanted)
    : Setup(Setup), Given(Wanted), Wanted(Wanted),
      // A grid's barrier is played by its first cluster and its last.
      Code(Setup.Input.shape(), Setup.Input.clusterSize(),
           Setup.Kernel.Effects & OrdersGrid && clusters() > 1 ? 2 : 1,
           registersOf(Setup.Kernel.Decl, Setup.Input.shape())),
      Play(Code) {
  if (Setup.Watches) {
    Code.IsPedantic = Setup.U.Options.IsPedanticOnRaces;
    Code.IsPedanticOnLifetimes = Setup.U.Options.IsPedanticOnLifetimes;
    Play.Hazards = &Hazards.emplace(Code);
  }
  start();
  // The first block shows most of what is lacking, at a part of the cost.
  for (Strand &One : llvm::make_pointee_range(
           ArrayRef(Strands).take_front(Strands.size() / Code.Blocks)))
    One.resume();
  while (!Doubt && !lacksMore()) {
    Play.play([&](unsigned Warp) { return feed(Warp); });
    if (Play.hasEnded() || !unblock())
      break;
  }
  conclude();
  Strands.clear();
}

ClusterRun::~ClusterRun() = default;

void ClusterRun::start() {
  llvm::MapVector<size_t, ThreadSet> Groups;
  for (unsigned Warp : llvm::seq(Code.Shape.warps()))
    Groups[Given.SplitsRoles ? Warp : Setup.Sketch.Roles[Warp] / 2] |=
        ThreadSet::ofWarp(Warp, Play.liveLanes(Warp));

  StrandOfWarp.resize(Code.Steps.size());
  for (unsigned Block : llvm::seq(Code.Blocks))
    for (const ThreadSet &Threads : llvm::make_second_range(Groups)) {
      Strands.push_back(std::make_unique<Strand>(*this, Block, Threads));
      for (unsigned Warp : llvm::seq(Code.Shape.warps()))
        if (Threads.lanesOf(Warp))
          StrandOfWarp[Code.warpOf(Block, Warp)] = Strands.back().get();
    }
}

bool ClusterRun::feed(unsigned Warp) {
  Strand &Own = *StrandOfWarp[Warp];
  if (Doubt || lacksMore() || !Own.isReady())
    return false;
  if (Steps + (Hazards ? Hazards->Work / ComparisonsPerStep : 0) >
      Setup.StepLimit) {
    Doubt = OrderDoubt::StepBudget;
    return false;
  }
  Own.resume();
  return true;
}

/// The play has stopped. A strand may still have threads that could go on.
bool ClusterRun::unblock() {
  bool IsPolling = false;
  for (Strand &One : llvm::make_pointee_range(Strands))
    IsPolling |= std::exchange(One.IsPolling, false);
  if (IsPolling) {
    IdlePolls = std::exchange(MovesAtLastPoll, Play.History.size()) ==
                        Play.History.size()
                    ? IdlePolls + 1
                    : 0;
    if (IdlePolls == MaxIdlePolls)
      Doubt = OrderDoubt::Polls;
    return !Doubt;
  }

  return llvm::any_of(llvm::make_pointee_range(Strands),
                      std::mem_fn(&Strand::abandonBlocked));
}

void ClusterRun::conclude() {
  auto All = llvm::make_pointee_range(Strands);
  for (const Strand &One : All) {
    if (One.idleThreads().intersects(One.Abandoned)) {
      Wanted.SplitsRoles = true;
      Doubt = OrderDoubt::RolesEntangled;
    } else if (One.failsAssertion()) {
      Doubt = OrderDoubt::NoWitness;
    } else if (One.Doubt && !Doubt && !One.idleThreads().empty()) {
      Doubt = One.Doubt;
      DoubtLoc = One.DoubtLoc;
    }
  }
  if (!Doubt && lacksMore())
    Doubt = OrderDoubt::ValueUnknown;
  Seen.CallsUnseenCode =
      llvm::any_of(All, std::mem_fn(&Strand::callsUnseenCode));
  Seen.Spins = llvm::any_of(All, std::mem_fn(&Strand::spins));
  if (Hazards)
    Steps += Hazards->Work / ComparisonsPerStep;
  if (Doubt)
    return;
  if (Hazards && Play.hasEnded())
    return Hazards->finish();
  std::optional<OrderDoubt> Unseen;
  if (Seen.CallsUnseenCode)
    Unseen = OrderDoubt::HangBesideUnseenCode;
  else if (HasSpin || !Play.isFaithful())
    Unseen = OrderDoubt::HangBesideSpin;

  if (Play.hasEnded()) {
    for (Strand &One : All)
      One.judge();
    // A copy of unknown size can only be played if it lands late, and an atomic
    // only in the order that it had.
    if (!Unseen && !AssumesBytes && !HasAtomics)
      Stuck = hangUnderOtherSchedule(Play);
  } else if (Unseen) {
    Doubt = Unseen;
  } else {
    Stuck = diagnose(Play);
  }
  if (Stuck && Stuck->Stalls.empty()) {
    Stuck.reset();
    Doubt = OrderDoubt::RolesEntangled;
  }
  SeesAllSuppliers = llvm::all_of(All, std::mem_fn(&Strand::hasListedAllSteps));
}

} // namespace cuda_warp

#include "analysis/pipeline/Trials.h"
#include "analysis/pipeline/WitnessShapes.h"

using namespace clang;

namespace cuda_warp {

/// Each attempt follows what the one before has lacked.
static constexpr unsigned MaxAttempts = 24;
/// For a run of the host that gives no new witness.
static constexpr uint64_t FruitlessSteps = 20'000;

void Trials::forEachFamily(const LaunchPoint &Point,
                           llvm::function_ref<void(const Family &)> Visit) {
  Visit({&Point});
  for (const KnownArgument &Mode : Sketch.Modes)
    Visit({&Point, Mode});
  if (Wanted.guesses() && Sketch.TestsFlags)
    Visit({.Point = &Point, .GuessesZero = true});
  if (!(L.Kernel->Effects & OrdersGrid))
    Visit({.Point = &Point, .RunsLastCluster = true});
}

void Trials::doubt(OrderDoubt Why, SourceLocation Loc) {
  if (Record.Reason != OrderDoubt::NoWitness)
    return;
  Record.Reason = Why;
  Record.ReasonLoc = Loc;
}

std::unique_ptr<ClusterRun> Trials::attempt(const RunSetup &Setup) {
  std::unique_ptr<ClusterRun> Made;
  for (unsigned Attempt = 0; Attempt < MaxAttempts; ++Attempt) {
    Made.reset();
    Made = std::make_unique<ClusterRun>(Setup, Wanted);
    Steps += Made->Steps;
    bool LacksAddresses =
        Made->Hazards && (Made->Hazards->Doubtful || Made->Seen.Unseen) &&
        Wanted.Addresses.size() != Made->Given.Addresses.size() &&
        Steps < U.Options.StepBudget;
    if ((!Made->lacksMore() && !LacksAddresses) ||
        Steps > 4 * U.Options.StepBudget)
      break;
  }
  return Made;
}

std::unique_ptr<Trial> Trials::run(const Family &Kind, int64_t Size,
                                   uint64_t StepLimit) {
  std::optional<LaunchInput> Input = roundInputOf(
      *Kind.Point, *L.Kernel, Points, {Size, Kind.HasFewBatches}, Kind.Mode);

  std::optional<OrderDoubt> Obstacle =
      Input ? settleShapes(*Input, L, Sketch.UsesCluster,
                           Kind.Point->Loc.isInvalid())
            : OrderDoubt::NoWitness;
  if (Obstacle)
    doubt(*Obstacle);
  if (Obstacle ||
      (Kind.RunsLastCluster &&
       (Input->Grid == Input->Cluster || llvm::is_contained(Input->Grid, 0))))
    return nullptr;
  int64_t Guess = Kind.GuessesZero ? 0 : Size;
  auto Key = [&] {
    return std::tuple(Input->Arguments, Input->Grid,
                      Wanted.guesses() ? Guess : 0, Kind.RunsLastCluster,
                      Input->Overlaps);
  };
  if (Tried.contains(Key())) {
    Steps += Input->HasFreeInputs ? FruitlessSteps : 0;
    return nullptr;
  }
  // Each block's accesses cost as much as its order again.
  if (Record.IsAboutRaces && !Record.Witnesses)
    StepLimit *= std::max<int64_t>(Input->clusterSize() / 2, 1);
  auto Made = std::make_unique<Trial>(*Input);
  Made->Run = attempt(
      {U, *L.Kernel, Sketch, Made->Input, Guess, Kind.RunsLastCluster,
       StepLimit, Record.IsAboutRaces ? std::optional(Watch()) : std::nullopt});
  Tried.insert(Key());
  return Made;
}

WitnessInput witnessOf(const ClusterRun &Made) {
  WitnessInput Shown{Made.Setup.Input.Shown, Made.clusterAt(Made.clusterOf(0))};
  size_t Tables = 0;
  for (const auto &[Region, Name] : Made.Setup.Input.OffsetTables)
    if (Made.Given.Regions.contains(Region)) {
      Shown.Numbers.emplace_back(Name + "[1]", Made.Setup.Guess);
      ++Tables;
    }
  for (const auto &[Region, Table] : Made.Setup.Input.RangeTables)
    for (const std::string &Name : llvm::make_second_range(Table.Starts))
      if (Made.Given.Regions.contains(Region) &&
          !llvm::is_contained(Shown.Numbers, std::pair(Name, int64_t(0))))
        Shown.Numbers.emplace_back(Name, 0);
  if (Made.ReadsGuess && Made.Given.guesses() > Tables)
    Shown.Numbers.emplace_back("", Made.guessedWord());
  return Shown;
}

} // namespace cuda_warp

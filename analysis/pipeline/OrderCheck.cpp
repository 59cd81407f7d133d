#include "analysis/pipeline/OrderCheck.h"
#include "analysis/pipeline/Deadlocks.h"
#include "analysis/pipeline/HazardSearch.h"
#include "analysis/pipeline/Trials.h"

using namespace clang;

namespace cuda_warp {

/// A multiple of 5 and 7 too. A hang that it cures was about a remainder.
static constexpr int64_t ConfirmingSize = 13'440;
/// For a kernel that is too long at the first of the round sizes.
static constexpr int64_t SmallSize = 3;
/// Each round size is at least this many times the one before.
static constexpr uint64_t SizeFactor = 8;
/// A run in which some barrier gets this far has wrapped its rings twice.
static constexpr unsigned DeepPhase = 3;

/// Whether the barrier's count, or one side of its bytes, has followed the size
/// of the witness. Then the caller is trusted to pass the number that fits.
static bool followsTheSize(const Stall &Small, const Stall &Large) {
  const MbarrierState &A = Small.Lack.State, &B = Large.Lack.State;
  return Small.LastSupplier && Small.Lack.At == Large.Lack.At &&
         (A.Count != B.Count || Small.Lack.Needed != Large.Lack.Needed ||
          (A.AnnouncedBytes != B.AnnouncedBytes) !=
              (A.DeliveredBytes != B.DeliveredBytes));
}

static bool isInFirstPhase(const Stall &Wait) {
  return Wait.Lack.State.IsInitialized && !Wait.Lack.State.Phase;
}

/// Whether \p Wait is for the first phase, which those at \p Other would
/// supply.
static bool waitsAtStartFor(const Stall &Wait, const Stall &Other) {
  return isInFirstPhase(Wait) && Wait.NextSupplier &&
         Wait.NextSupplier->Block == Other.Waiters.Block &&
         Wait.NextSupplier->Threads.intersects(Other.Waiters.Threads);
}

/// No trip count stops a ring in its first lap while both sides have more to
/// do, or leaves a phase with a part of its bytes.
static bool holdsForAnyTrips(const Hang &Stuck) {
  const Stall &First = Stuck.Stalls[0];
  const MbarrierState &State = First.Lack.State;
  if (Stuck.Laggards)
    return false;
  if (isInFirstPhase(First) &&
      (First.NextSupplier || (!State.Pending && State.DeliveredBytes)))
    return true;
  return llvm::any_of(Stuck.Stalls, [&](const Stall &One) {
    return llvm::any_of(Stuck.Stalls, [&](const Stall &Other) {
      return waitsAtStartFor(One, Other) && waitsAtStartFor(Other, One);
    });
  });
}

namespace {

class HangSearch : Trials {
public:
  HangSearch(ParsedUnit &U, const Launch &L, const Outline &Sketch,
             LaunchPoints &Points, OrderResult &Result)
      : Trials(U, L, Sketch, Points, Result.Record), Result(Result) {}

  void check(const LaunchPoint &Point) {
    forEachFamily(Point, [this](const Family &Kind) { climb(Kind); });
  }

  /// Whether its runs have all left before any wait at an mbarrier, which shows
  /// nothing.
  bool hasOnlyIdled() const {
    return Record.Witnesses &&
           llvm::any_of(Sketch.Waits,
                        [](const auto &Wait) { return Wait.second; }) &&
           llvm::none_of(Sketch.Waits, [&](const auto &Wait) {
             return Result.Played.contains(Wait.first);
           });
  }

  using Trials::Wanted;
  /// Whether a run hung that could not be reported.
  bool IsSuspect = false;

private:
  bool isOver() const {
    return Result.Found ||
           Steps > (Record.Witnesses ? SpareSteps : U.Options.StepBudget);
  }

  /// Numbers that the program did not give may contradict one another, and so
  /// give two roles different trip counts.
  bool restsOnGuesses(const Trial &Hung) const {
    if (holdsForAnyTrips(*Hung.Run->Stuck))
      return false;
    return Wanted.guesses() > 1 || Hung.Run->WritesGuessedData ||
           llvm::any_of(Wanted.Arguments, [&](const KnownArgument &Guessed) {
             return llvm::any_of(Hung.Input.Lost,
                                 [&](const KnownArgument &Lost) {
                                   return Lost.Parameter == Guessed.Parameter &&
                                          Lost.Begin == Guessed.Begin;
                                 });
           });
  }

  void noteEnd(const ClusterRun &Ended) {
    ++Record.Witnesses;
    Record.ClusterSize = Ended.Code.ClusterSize;
    Record.AssumesBytes |= Ended.AssumesBytes;
    for (const auto &[Site, Judged] : Ended.Judged)
      Result.Played.try_emplace(Site, true).first->second &= Judged.Holds;
    // A run that ends has seen the arrivals at its barriers add up.
    for (const Move &Past : Ended.Play.History)
      if (const CallPath *Site = Ended.Play.stepOf(Past).Site;
          !Sketch.OpenSites.contains(Site))
        Result.Played.try_emplace(Site, true);
  }

  void suspect() {
    Record.Reason = OrderDoubt::HangOnGuesses;
    Record.ReasonLoc = {};
    IsSuspect = true;
  }

  bool hasPlayedOpenSites() const {
    return llvm::all_of(Sketch.OpenSites, [&](const CallPath *Site) {
      return Result.Played.contains(Site);
    });
  }

  bool hasPlayedAllWaits() const {
    return llvm::all_of(Sketch.Waits, [&](const auto &Wait) {
      return !Wait.second || Result.Played.contains(Wait.first);
    });
  }

  /// With a large size, as many batches are too long to run. But few may be
  /// fewer than the author counts on, so the usual run can overrule their hang.
  std::unique_ptr<Trial> runLarge(const Family &Kind, int64_t Size,
                                  uint64_t StepLimit) {
    Family Short = Kind;
    Short.HasFewBatches = true;
    std::unique_ptr<Trial> Made = run(Short, Size, StepLimit);
    std::unique_ptr<Trial> Usual =
        Made && Made->hangs() ? run(Kind, Size, StepLimit) : nullptr;
    return Usual && !Usual->Run->Doubt ? std::move(Usual) : std::move(Made);
  }

  /// Tries rising sizes. A hang counts unless a larger one ends.
  void climb(const Family &Kind) {
    if (isOver())
      return;
    std::unique_ptr<Trial> Hung;
    bool HasEnded = false;
    uint64_t LastSteps = 0;
    for (int64_t Size : RoundSizes) {
      uint64_t StepLimit = Record.Witnesses && !Hung && hasPlayedOpenSites()
                               ? 4 * SpareSteps
                               : U.Options.StepBudget;
      std::unique_ptr<Trial> Next =
          HasMultipliers && Size != RoundSizes[0] && !Hung
              ? runLarge(Kind, Size, StepLimit)
              : run(Kind, Size, StepLimit);
      if (!Next && Size == RoundSizes[0] && !Record.Witnesses)
        Next = run(Kind, AlignedSize, StepLimit);
      HasMultipliers |= Next && Next->Input.HasMultipliers;
      if (Next && Size == RoundSizes[0] && !Record.Witnesses &&
          Next->Run->Doubt == OrderDoubt::StepBudget &&
          Next->Input.HasFreeInputs)
        if (std::unique_ptr<Trial> Small = run(Kind, SmallSize, StepLimit);
            Small && Small->ends()) {
          noteEnd(*Small->Run);
          if (HasMultipliers)
            continue;
          return;
        }
      if (!Next)
        continue;
      const ClusterRun &Made = *Next->Run;
      if (Made.Doubt) {
        doubt(*Made.Doubt, Made.DoubtLoc);
        if (Made.Doubt == OrderDoubt::StepBudget)
          return report(Kind, std::move(Hung));
      } else if (Next->ends()) {
        Hung.reset();
        HasEnded = true;
        noteEnd(Made);
        // The next run would only spend its budget.
        if (uint64_t Before = std::exchange(LastSteps, Made.Steps);
            Before && Made.Steps > 2 * Before &&
            Made.Steps * SizeFactor > U.Options.StepBudget * 2)
          return;
        bool IsDeep = llvm::any_of(Made.Play.History, [](const Move &Past) {
          return Past.Phase >= DeepPhase;
        });
        if (IsDeep && Made.Steps * 32 > SpareSteps && hasPlayedAllWaits() &&
            hasPlayedOpenSites())
          return;
      } else if (Hung ? followsTheSize(Hung->Run->Stuck->Stalls[0],
                                       Made.Stuck->Stalls[0])
                      : HasEnded && !Next->Input.HasFreeInputs) {
        // In the second case, one guess at the data fits and another does not.
        return suspect();
      } else if (!Hung) {
        Hung = std::move(Next);
      }
    }
    std::unique_ptr<Trial> Other =
        Hung ? run(Kind, ConfirmingSize, U.Options.StepBudget) : nullptr;
    if (Other && Other->ends())
      return noteEnd(*Other->Run);
    if (Other && Other->hangs() &&
        followsTheSize(Hung->Run->Stuck->Stalls[0],
                       Other->Run->Stuck->Stalls[0]))
      return suspect();
    report(Kind, std::move(Hung));
  }

  void report(const Family &Kind, std::unique_ptr<Trial> Hung) {
    if (!Hung)
      return;
    auto WaitOf = [](const Trial &One) {
      return One.Run->Stuck->Stalls[0].Waiters.Site;
    };
    // Counts in memory cannot differ if all are zero.
    auto HangsOnZeros = [&] {
      std::unique_ptr<Trial> Zeros =
          Wanted.guesses() == Wanted.Regions.size() &&
                  !Hung->Run->WritesGuessedData
              ? run({Kind.Point, Kind.Mode, true, Kind.RunsLastCluster},
                    Hung->Run->Setup.Guess, U.Options.StepBudget)
              : nullptr;
      return Zeros && Zeros->hangs() && WaitOf(*Zeros) == WaitOf(*Hung);
    };
    if (restsOnGuesses(*Hung) && !HangsOnZeros())
      return suspect();

    // The smallest input that hangs in the same way is the easiest to follow.
    std::vector<std::pair<std::string, int64_t>> EndsFor;
    for (int64_t Size = 1;
         Hung->Input.HasFreeInputs && Hung->Run->Setup.Guess == RoundSizes[0] &&
         Size < RoundSizes[0];
         ++Size) {
      std::unique_ptr<Trial> Smaller = run(Kind, Size, SpareSteps);
      if (Smaller && Smaller->hangs() && WaitOf(*Smaller) == WaitOf(*Hung))
        Hung = std::move(Smaller);
      else if (Smaller)
        EndsFor = Smaller->ends() ? Smaller->Input.Shown : decltype(EndsFor)();
    }

    const Hang &Stuck = *Hung->Run->Stuck;
    Result.Found = describeHang(*Hung->Run, L);
    Result.Found->Hang->EndsFor = EndsFor;
    if (Kind.Point->Loc.isValid() && !L.Source.isDeclared())
      Result.Found->Source.Loc = Kind.Point->Loc;
    Result.Involved = Stuck.Suppliers;
    Result.Involved.insert(Result.Involved.begin(), WaitOf(*Hung));
    Record.ClusterSize = Hung->Run->Code.ClusterSize;
  }

  OrderResult &Result;
  bool HasMultipliers = false;
};

} // namespace

void OrderCheck::forEachPoint(
    const Launch &L, Run &Walk, OrderRecord &Record,
    llvm::function_ref<void(const LaunchPoint &)> Visit) {
  Record.Kernel = L.Kernel->Decl->getNameAsString();
  Record.Loc = L.Kernel->Decl->getLocation();
  if (L.Source.Given.isExact())
    Record.Shape = Walk.M.Setting.Shape;
  if (L.Source.Loc.isInvalid() || Record.Reason == OrderDoubt::OtherFault)
    return;
  // A run on numbers may get through where the symbolic walk could not.
  Record.Reason = OrderDoubt::KernelIncomplete;
  if (llvm::any_of(Walk.M.Gaps, std::mem_fn(&Gap::isLostCode)))
    return;

  Record.Reason = OrderDoubt::NoWitness;
  auto HasRun = [&] {
    return Record.Witnesses || Record.Reason != OrderDoubt::NoWitness;
  };
  bool IsOutOfSight =
      L.IsOnlyDeclared || L.Source.Kind == ShapeSource::OtherUnit;
  if (!IsOutOfSight) {
    llvm::for_each(Numbered.of(*L.Kernel), Visit);
    // A program may launch the kernel only when it is given arguments.
    bool RunsByDefault = HasRun();
    for (const LaunchPoint &Point : Symbolic.of(*L.Kernel))
      if (!RunsByDefault || !Point.Callers.back()->isMain())
        Visit(Point);
  }
  if (IsOutOfSight ||
      (Record.IsAboutRaces && Record.Shape && !Record.Witnesses &&
       llvm::is_contained({OrderDoubt::NoWitness, OrderDoubt::ShapeUnknown},
                          Record.Reason)))
    Visit(Symbolic.anywhere(L, Walk.M.Setting.Shape));
  // The host's checks of its tensors may have been too many to get past.
  else if (Record.Shape && !HasRun() && Symbolic.of(*L.Kernel).empty())
    Visit(Symbolic.anywhere(L, Walk.M.Setting.Shape, /*AreFree=*/false));
}

static OrderStatus statusOf(const OrderResult &Result, bool IsSuspect) {
  return Result.Found                            ? OrderStatus::Faulty
         : Result.Record.Witnesses && !IsSuspect ? OrderStatus::Checked
                                                 : OrderStatus::Undecided;
}

std::optional<OrderResult> OrderCheck::check(const Launch &L, Run &Walk) {
  Outline Sketch(Walk, *L.Kernel);
  if (!Sketch.CanHang)
    return std::nullopt;
  OrderResult Result{{.HasMbarriers = Sketch.HasMbarriers}};
  HangSearch Search(U, L, Sketch, Numbered, Result);
  forEachPoint(L, Walk, Result.Record,
               [&](const LaunchPoint &Point) { Search.check(Point); });
  if (Search.hasOnlyIdled())
    Result.Record.Witnesses = 0;
  Result.Record.Status = statusOf(Result, Search.IsSuspect);
  Result.Wanted = std::move(Search.Wanted);
  return Result;
}

bool mayHaveHazards(const Launch &L) {
  return L.Kernel->Effects & (NamesShared | AccessesInPtx) || L.MayOverlap;
}

std::optional<OrderResult>
OrderCheck::checkHazards(const Launch &L, Run &Walk,
                         const std::optional<OrderResult> &Hangs,
                         bool HasOtherFault) {
  if (!U.Options.FindsHazards || !mayHaveHazards(L))
    return std::nullopt;
  Outline Sketch(Walk, *L.Kernel);
  OrderResult Result{
      {.Reason = HasOtherFault ? OrderDoubt::OtherFault : OrderDoubt::NoLaunch,
       .IsAboutRaces = true}};
  HazardSearch Search(U, L, Sketch, Numbered, Result.Record,
                      Hangs ? Hangs->Wanted : Needs(), Hangs && Hangs->Found);
  forEachPoint(L, Walk, Result.Record,
               [&](const LaunchPoint &Point) { Search.check(Point); });
  Result.Found = std::move(Search.Found);
  Result.Record.Status = statusOf(Result, Search.IsSuspect);
  return Result;
}

} // namespace cuda_warp

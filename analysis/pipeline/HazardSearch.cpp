#include "analysis/pipeline/HazardSearch.h"
#include "analysis/fix/Insertions.h"
#include "analysis/kernel/Places.h"
#include "analysis/kernel/Run.h"
#include "analysis/pipeline/HazardPlaces.h"

using namespace clang;

namespace cuda_warp {

/// For a run that only confirms a fault, or only adds a witness.
static constexpr uint64_t FurtherSteps = 3'000'000;
static constexpr size_t MaxTriedAlone = 4;
static constexpr int64_t TinySize = 2;

static SourceLocation placeOf(const CallPath *Site) {
  return SitePath(Site).userLoc();
}

const Hazard *HazardSearch::firstHarmful(ClusterRun &Made,
                                         ArrayRef<const Hazard *> Suspects) {
  if (Suspects.empty() || Suspects[0]->Reads.empty())
    return Suspects.empty() ? nullptr : Suspects[0];
  MarkedReads Marked;
  for (const Hazard *One : Suspects)
    for (auto [Index, Warp, Lanes] : One->Reads) {
      const Access &Read = Made.Code.Accesses[Index];
      MarkedRead &Entry =
          Marked[{Made.Code.blockOf(Warp), Read.Site, Read.Repeat}];
      Entry.Threads |= Made.Code.threadsOf(Warp, Lanes);
      Entry.Cause = Entry.Cause ? Entry.Cause : One;
    }
  RunSetup Setup = Made.Setup;
  Setup.Watches->Marked = &Marked;
  Needs Same = Made.Given;
  ClusterRun Again(Setup, Same);
  Steps += Again.Steps;
  // As a kernel does that only warms the device up.
  bool ComputesNothing = !Made.Seen.HasOutput && !Made.Doubt && !Made.Stuck &&
                         !Sketch.CanHang && !(L.Kernel->Effects & Orders);
  for (const Hazard *One : Suspects) {
    // Whole tiles are copied and multiplied with their padding. And a test
    // before an atomic only saves the atomic.
    unsigned Uses =
        One->Kind == HazardKind::Unwritten
            ? Again.Seen.MustUses.lookup(One) & ~AccessWatcher::Other
            : Again.Seen.MayUses.lookup(One);
    if (One->Earlier && (One->At.Kind == Access::Atomic ||
                         One->Earlier->Kind == Access::Atomic))
      Uses &= ~AccessWatcher::Branch;
    if (ComputesNothing)
      Uses &= ~AccessWatcher::Other;
    if (One->Reads.empty() || (Uses && Suspects.size() == 1))
      return One;
    if (!Uses)
      continue;
    // A value that is made of two suspect reads names only one of them.
    for (const Hazard *Alone : Suspects.take_front(MaxTriedAlone))
      if (firstHarmful(Made, Alone))
        return Alone;
    return One;
  }
  if (Again.Doubt && !Made.Doubt)
    Made.Hazards->Doubtful = Suspects[0]->At.Site;
  return nullptr;
}

HazardSearch::Outcome HazardSearch::judge(ClusterRun &Made) {
  const ClusterRun::Sightings &Seen = Made.Seen;
  bool IsChosen = Made.Setup.Input.HasFreeInputs || Made.ReadsGuess;
  if (Made.Stuck && (!MayHang || Made.Hazards->Found.empty()))
    return {.Doubt = OrderDoubt::HangOnGuesses, .IsValid = false};
  if (Made.Doubt && Made.Doubt != OrderDoubt::StepBudget &&
      Made.Doubt != OrderDoubt::ValueUnknown)
    return {nullptr, Made.Doubt, Made.DoubtLoc, false};
  if (Seen.WritesOutOfBounds && IsChosen)
    return {nullptr, OrderDoubt::AccessOutOfBounds, placeOf(Seen.OutOfBounds),
            false};

  SmallVector<const Hazard *> Conflicts, InWarps, Unwritten;
  for (Hazard &One : Made.Hazards->Found) {
    // The rounds that were skipped may have written it.
    if (One.Kind == HazardKind::Unwritten && Seen.SkipsRounds) {
      llvm::erase_if(One.Reads, [&](const SuspectRead &Read) {
        return Read.Access >= Seen.AccessesBeforeSkip;
      });
      if (One.Reads.empty())
        continue;
    }
    (One.Kind == HazardKind::Unwritten ? Unwritten
     : One.isWithinWarp()              ? InWarps
                                       : Conflicts)
        .push_back(&One);
  }
  // A missing barrier also shows within each warp.
  Conflicts.append(InWarps);
  const Hazard *Fault = firstHarmful(Made, Conflicts);
  if (!Fault && Made.Stuck)
    return {.Doubt = OrderDoubt::HangOnGuesses, .IsValid = false};
  bool SeesAllWrites = !Made.Doubt && !Seen.Unseen && !Seen.WritesOutOfBounds &&
                       !Made.AssumesBytes && Made.Given.Regions.empty() &&
                       Made.Given.guesses() <= 1;
  // A table of block sizes often goes on below a warp, to no purpose.
  bool IsMeant = !L.IsOneOfMany || Made.Code.Shape.threads() >= WarpSize;
  if (!Fault && SeesAllWrites && IsMeant)
    Fault = firstHarmful(Made, Unwritten);
  if (Fault) {
    std::optional<OrderDoubt> Excuse;
    if (Seen.CallsUnseenCode)
      Excuse = OrderDoubt::RaceBesideUnseenCode;
    else if (Seen.Spins || Made.HasAtomics || !Made.Play.isFaithful())
      Excuse = OrderDoubt::RaceBesideSpin;
    else if (Made.ReadsGuessedArray)
      Excuse = OrderDoubt::RaceOnGuesses;
    return Excuse ? Outcome{nullptr, Excuse, placeOf(Fault->At.Site)}
                  : Outcome{Fault};
  }
  if (Made.Doubt)
    return {nullptr, Made.Doubt, Made.DoubtLoc, false};
  for (auto [Site, Why] :
       {std::pair(Made.Hazards->Doubtful, OrderDoubt::AccessDependsOnData),
        std::pair(Seen.Unseen, OrderDoubt::AccessUnseen),
        std::pair(Seen.WritesOutOfBounds ? Seen.OutOfBounds : nullptr,
                  OrderDoubt::AccessOutOfBounds)})
    if (Site)
      return {nullptr, Why, placeOf(Site)};
  return {};
}

/// A run that skips rounds can neither show these two faults nor clear them.
static bool cannotClear(const ClusterRun &Made, const Hazard &Fault) {
  if (!Made.Seen.SkipsRounds)
    return false;
  if (Fault.Kind == HazardKind::BlockGone)
    return true;
  return Fault.Kind == HazardKind::Unwritten && !Made.Seen.AccessesBeforeSkip &&
         llvm::any_of(Made.Hazards->Found, [&](const Hazard &One) {
           return One.key() == Fault.key();
         });
}

static bool performs(const Program &Code, const Accessor &Who) {
  return llvm::any_of(Code.Steps[Code.warpOf(Who.Block, Who.Thread / WarpSize)],
                      [&](const Step &One) {
                        return One.Kind == Step::Touch &&
                               One.Lanes >> Who.Thread % WarpSize & 1 &&
                               Code.Accesses[One.Target].Site == Who.Site;
                      });
}

/// Two faults also come from sizes that are too large: the members of a struct
/// of parameters contradict each other, or each thread overruns its own row.
bool HazardSearch::restsOnLargeSizes(const Family &Kind, const Trial &Faulty,
                                     const Hazard &Fault) {
  auto IsMember = [](const auto &Named) {
    return StringRef(Named.first).contains('.');
  };
  bool MayContradict = Fault.Kind == HazardKind::Unwritten &&
                       llvm::count_if(Faulty.Input.Shown, IsMember) > 1;
  bool MayOverrun = Fault.Kind == HazardKind::Race &&
                    Fault.At.Kind == Access::Write &&
                    Fault.Earlier->Kind == Access::Write;
  if (!Faulty.Input.HasFreeInputs || !(MayContradict || MayOverrun))
    return false;
  std::unique_ptr<Trial> Tiny = run(Kind, TinySize, FurtherSteps);
  if (!Tiny)
    return MayContradict;
  Outcome Now = judge(*Tiny->Run);
  const Program &Code = Tiny->Run->Code;
  return !Now.Fault &&
         (MayContradict ||
          (Now.IsValid && Code.Steps.size() == Faulty.Run->Code.Steps.size() &&
           performs(Code, Fault.At) && performs(Code, *Fault.Earlier)));
}

/// Tries rising sizes. A fault counts unless a larger one is without it, since
/// then it was about a size that the author never meant.
void HazardSearch::climb(const Family &Kind) {
  if (isOver())
    return;
  std::unique_ptr<Trial> Faulty;
  Outcome Last;
  bool IsConfirmed = false;
  // Returns whether a larger size is worth its cost.
  auto Try = [&](int64_t Size) {
    std::unique_ptr<Trial> Next =
        run(Kind, Size,
            Record.Witnesses || Faulty ? FurtherSteps : U.Options.StepBudget);
    if (!Next && Size == RoundSizes[0] && !Record.Witnesses)
      Next = run(Kind, AlignedSize, U.Options.StepBudget);
    if (!Next)
      return true;
    ClusterRun &Made = *Next->Run;
    Outcome Now = judge(Made);
    if (!Now.IsValid) {
      doubt(*Now.Doubt, Now.DoubtLoc);
      return Now.Doubt != OrderDoubt::StepBudget;
    }
    bool IsCheap = Made.Steps * 16 < SpareSteps, IsDeep = Made.Seen.SkipsRounds;
    if (Faulty && !Now.Fault && cannotClear(Made, *Last.Fault)) {
      IsConfirmed = true;
      return false;
    }
    IsConfirmed = Faulty && Now.Fault && Now.Fault->key() == Last.Fault->key();
    // Two warps tell the reader which barrier is missing, and two lanes do not.
    if (IsConfirmed &&
        (!Last.Fault->isWithinWarp() || Now.Fault->isWithinWarp()))
      return !IsDeep;
    Last = Now;
    if (!Now.Fault && !Now.Doubt) {
      ++Record.Witnesses;
      Record.ClusterSize = Made.Code.ClusterSize;
      Record.AssumesBytes |= Made.AssumesBytes;
      Record.SkipsRounds |= IsDeep;
    }
    Faulty = Now.Fault ? std::move(Next) : nullptr;
    return Faulty ||
           (!IsDeep &&
            (IsCheap || (Size == RoundSizes[0] && Steps < FurtherSteps)));
  };
  llvm::all_of(RoundSizes, Try);
  // Where no larger size fits, the kernel may be meant for one element or two
  // in each thread.
  for (int64_t Factor : {1, 2})
    if (Faulty && !IsConfirmed &&
        Faulty->Run->Setup.Guess < Faulty->Run->Code.Shape.threads())
      Try(Factor * Faulty->Run->Code.Shape.threads());
  if (Faulty && !restsOnLargeSizes(Kind, *Faulty, *Last.Fault))
    return report(Kind, *Faulty->Run, *Last.Fault);
  if (Faulty)
    Last = {nullptr, OrderDoubt::RaceOnGuesses, placeOf(Last.Fault->At.Site)};
  if (Last.Doubt && !std::exchange(IsSuspect, true)) {
    Record.Reason = *Last.Doubt;
    Record.ReasonLoc = Last.DoubtLoc;
  }
}

/// The last block of a tiny problem takes the kernel's early ways out.
void HazardSearch::probeLeaks(const LaunchPoint &Point) {
  Family Idle{.Point = &Point, .RunsLastCluster = true};
  std::unique_ptr<Trial> Tiny = run(Idle, 1, SpareSteps);
  if (!Tiny || !Tiny->ends() || Tiny->Run->Seen.CallsUnseenCode)
    return;
  for (const Hazard &One : Tiny->Run->Hazards->Found)
    if (One.Kind == HazardKind::Leak)
      return report(Idle, *Tiny->Run, One);
}

void HazardSearch::check(const LaunchPoint &Point) {
  forEachFamily(Point, [this](const Family &Kind) { climb(Kind); });
  if (!Found && Sketch.AllocatesTensorMemory)
    probeLeaks(Point);
}

/// The cure has to hold on the witness, and a barrier has to be complete for
/// every input.
std::optional<Fix> HazardSearch::repair(const ClusterRun &Made,
                                        const Hazard &Fault) {
  for (const Remedy &Cure : remediesFor(Fault, L.Kernel->Decl)) {
    RunSetup Setup = Made.Setup;
    Setup.Watches->Inserted = Cure.Tried;
    Needs Same = Made.Given;
    ClusterRun Cured(Setup, Same);
    if (Outcome After = judge(Cured);
        After.Fault || !After.IsValid ||
        (After.Doubt && After.Doubt != OrderDoubt::AccessDependsOnData))
      continue;
    Run Walk(U, L, {.Shape = Made.Code.Shape, .Inserted = Cure.Tried});
    if (Walk.M.Log.IsComplete &&
        llvm::all_of(Walk.Sites, [](const auto &Entry) {
          return Entry.first->Index != Insertion::Index ||
                 Entry.second.isProved();
        }))
      return Fix{{Cure.Change}};
  }
  return std::nullopt;
}

void HazardSearch::report(const Family &Kind, const ClusterRun &Made,
                          const Hazard &Fault) {
  Found = placeHazard(Made, Fault, L);
  if (Kind.Point->Loc.isValid() && !L.Source.isDeclared())
    Found->Source.Loc = Kind.Point->Loc;
  if (L.Source.Given.isExact())
    Found->Repair = repair(Made, Fault);
  Record.ClusterSize = Made.Code.ClusterSize;
}

} // namespace cuda_warp

// Adds up the arrivals at each mbarrier, and holds them against its count.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {
namespace {

using Address = std::tuple<const Object *, const Opaque *, int64_t>;

/// The arrivals that one execution brings, over the outcomes that have any.
struct Tally {
  uint64_t Least = UINT64_MAX, Most = 0, LeastOfOneWarp = UINT64_MAX;
  ThreadSet Example;
};

struct Mbarrier {
  const Event *Init;
  /// Zero if it is not known, or differs between initialisations.
  uint64_t Count;
  /// The threads that wait for the first phase, and so add nothing more to it.
  ThreadSet Blocked;
  uint64_t FirstPhaseLeast = 0, FirstPhaseMost = 0;
  /// Whether the first phase may get arrivals that are not counted.
  bool HasHiddenArrivals = false;
  /// Whether any phase may: then nothing is proved.
  bool HasOtherSources = false;
  /// Whether a site that was never seen to hit a known barrier may hit it.
  bool HasUnplacedSources = false;
  bool IsAwaited = false;
  /// The first execution of each site that arrives.
  SmallMapVector<const CallPath *, std::pair<const Event *, Tally>, 2> Sides;
};

class ArrivalCounter {
public:
  using Reporter = function_ref<void(const Event &, const Verdict &)>;
  ArrivalCounter(Machine &M, Outcomes &Ways, Reporter Report)
      : M(M), Ways(Ways), Report(Report) {}

  void run() {
    for (const Event &E : M.Log.Events)
      if (E.Op->Does == Role::InitBarrier)
        initialize(E);
    for (const Event &E : M.Log.Events)
      step(E);
    for (const auto &[Where, Barrier] : Barriers)
      conclude(Barrier);
    for (const Event &E : M.Log.Events)
      if (E.Op->Does == Role::Arrive && !Counted.contains(E.Site))
        Report(E, Verdict::open("the barrier is another block's, or its "
                                "address is a run-time value"));
  }

private:
  SmallMapVector<Address, ThreadSet, 1> targetsOf(const Event &E) {
    const Term *Operand = M.T.within(E.Operands[0].T, E.Active);
    const ThreadSet &Threads = M.Conds.possible(E.Active);
    SmallMapVector<Address, ThreadSet, 1> Targets;
    Sum Parts = M.T.split(Operand);
    if (Parts.Offset->isConstant())
      Targets[{Parts.Base, Parts.Symbol, Parts.Offset->Min}] = Threads;
    else
      for (unsigned Thread : Threads)
        Targets[{Parts.Base, Parts.Symbol, (*Parts.Offset)[Thread]}].insert(
            Thread);
    return Targets;
  }

  void initialize(const Event &E) {
    const auto *Counts = dyn_cast<Known>(M.T.within(E.Operands[1].T, E.Active));
    for (const auto &[Where, Threads] : targetsOf(E)) {
      const Opaque *Symbol = std::get<1>(Where);
      uint64_t Count = Counts && (!Symbol || Symbol->Classes->isConstant())
                           ? (*Counts)[Threads.first()]
                           : 0;
      Mbarrier &Barrier =
          Barriers.try_emplace(Where, Mbarrier{&E, Count}).first->second;
      if (Barrier.Count != Count)
        Barrier.Count = 0;
    }
  }

  Tally tally(const Event &E, const ThreadSet &Threads, const Known &Weights) {
    auto Total = [&](const ThreadSet &Arriving) {
      if (Weights.isConstant())
        return uint64_t(Weights.Min) * Arriving.size();
      uint64_t Sum = 0;
      for (unsigned Thread : Arriving)
        Sum += Weights[Thread];
      return Sum;
    };
    Tally Result;
    for (const Outcome &One :
         Ways.of(M.Conds.both(E.Active, M.Conds.of(Threads)))) {
      ThreadSet Must = M.Conds.certain(One.first);
      if (Result.Example.empty())
        Result.Example = M.Conds.possible(One.first);
      Result.Least = std::min(Result.Least, Total(Must));
      Result.Most = std::max(Result.Most, Total(M.Conds.possible(One.first)));
      Result.LeastOfOneWarp = std::min(
          Result.LeastOfOneWarp,
          Total(Must & ThreadSet::ofWarp(Must.first() / WarpSize % MaxWarps)));
    }
    return Result;
  }

  /// A parity of 1 names the phase before the first, which is over at once.
  bool waitsForFirstPhase(const Event &Wait) {
    if (Wait.Operands.size() < 2)
      return false;
    const Term *Phase = Wait.Operands[1].T;
    const auto *Token = dyn_cast<Opaque>(Phase);
    return constantOf(Phase) == 0 ||
           (Token && Token->Why == Ignorance::Memory &&
            Token->Classes == M.T.eachThread());
  }

  /// An address that no initialisation has may be any barrier of its object.
  void strayArrival(const Event &E, const Address &Where,
                    const ThreadSet &Threads) {
    auto [Base, Symbol, Offset] = Where;
    if (!Strays.insert({E.Site, E.Active, Base, Offset}).second)
      return;
    for (auto &[Own, Barrier] : Barriers) {
      if (Base && std::get<0>(Own) && Base != std::get<0>(Own))
        continue;
      bool IsLaterRound = Counted.contains(E.Site);
      Barrier.HasHiddenArrivals |=
          !IsLaterRound || !Threads.isSubsetOf(Barrier.Blocked);
      Barrier.HasUnplacedSources |= !IsLaterRound;
      Barrier.HasOtherSources |=
          !IsLaterRound && (!Base || Offset == std::get<2>(Own));
    }
  }

  /// Notes whether \p E follows a wait of its warps in the same iteration, as
  /// the release of a pipeline's stage does.
  void noteRelease(const Event &E) {
    auto Wait = LastWaitInLoop.find(E.Loop);
    if (Wait != LastWaitInLoop.end() &&
        M.Conds.possible(E.Active).roundedUpTo(WarpSize).isSubsetOf(
            M.Conds.possible(Wait->second->Active)))
      Releases.insert(E.Site);
  }

  /// A pipeline's barrier whose count is the threads of the warps that release
  /// it, though only one lane of each does.
  bool isCountedInThreads(const Mbarrier &Barrier) {
    uint64_t Warps = 0;
    for (const auto &[Site, Side] : Barrier.Sides) {
      const Tally &Arrivals = Side.second;
      if (!Releases.contains(Site) || Arrivals.Least != Arrivals.Most ||
          Arrivals.Most != Arrivals.Example.warpCount())
        return false;
      Warps += Arrivals.Most;
    }
    return Barrier.IsAwaited && !Barrier.HasOtherSources &&
           !Barrier.HasUnplacedSources && Barrier.Count == Warps * WarpSize &&
           Barrier.FirstPhaseMost < Barrier.Count;
  }

  void arrive(const Event &E, Mbarrier &Barrier, const ThreadSet &Threads) {
    const Known *Weights = nullptr;
    if (E.Op->Does == Role::Arrive)
      Weights = dyn_cast<Known>(M.T.within(E.Operands[1].T, E.Active));
    else if (E.Op->Does == Role::Commit && E.Operands.size() == 1)
      Weights = M.T.constant(1);
    Counted.insert(E.Site);
    if (!Weights) {
      Barrier.HasHiddenArrivals = Barrier.HasOtherSources = true;
      // A cp.async arrival raises the count first.
      if (E.Op->Does == Role::ArriveUncounted)
        Barrier.Count = 0;
      Report(E, Verdict::open("the number of arrivals is a run-time value"));
      return;
    }

    Tally Here = tally(E, Threads, *Weights);
    if (!Here.Most)
      return;
    Barrier.Sides.try_emplace(E.Site, &E, Here);
    if (ThreadSet Free = Threads - Barrier.Blocked; !Free.empty()) {
      Barrier.HasHiddenArrivals |= E.Loop != 0;
      Barrier.FirstPhaseMost += tally(E, Free, *Weights).Most;
      if (Free == Threads && M.Conds.isKnown(E.Active) && !MayTakeTurns)
        Barrier.FirstPhaseLeast += Here.Least;
    }
    // Warps may share a barrier in turns, but the lanes of one warp cannot.
    if (Barrier.Count &&
        (MayTakeTurns ? Here.LeastOfOneWarp : Here.Least) > Barrier.Count)
      Excess.push_back({&Barrier, &E, Here});
  }

  void await(const Event &E, Mbarrier &Barrier, const ThreadSet &Threads) {
    Barrier.IsAwaited = true;
    if (waitsForFirstPhase(E))
      Barrier.Blocked |= Threads;
  }

  void step(const Event &E) {
    Role Does = E.Op->Does;
    if (E.Loop && Does == Role::WaitOnBarrier)
      LastWaitInLoop[E.Loop] = &E;
    else if (E.Loop && Does == Role::Arrive)
      noteRelease(E);
    bool Arrives = Does == Role::Arrive || Does == Role::Commit ||
                   Does == Role::ArriveUncounted;
    if (Arrives || Does == Role::WaitOnBarrier)
      for (const auto &[Where, Threads] : targetsOf(E)) {
        auto *Found = Barriers.find(Where);
        if (Arrives && Found == Barriers.end())
          strayArrival(E, Where, Threads);
        else if (Arrives)
          arrive(E, Found->second, Threads);
        else if (Found != Barriers.end())
          await(E, Found->second, Threads);
      }
    MayTakeTurns |= Does == Role::WaitOnBarrier ||
                    E.Op->Rule == Contract::NamedBarrier || Does == Role::Spin;
  }

  void conclude(const Mbarrier &Barrier) {
    if (Barrier.Sides.empty())
      return;
    auto Break = [&](const Event &E, const Tally &Side, uint64_t Arrivals) {
      Report(E, Verdict::broken({FaultKind::ArrivalCount,
                                 Side.Example,
                                 {},
                                 Barrier.Count,
                                 Arrivals},
                                Barrier.Init->Site));
    };
    bool SeesAll = M.Log.isComplete() && !M.Log.CallsUnseenCode;
    const auto &[First, FirstTally] = Barrier.Sides.front().second;
    const auto *TooMany = find_if(
        Excess, [&](const Overflow &Over) { return Over.Barrier == &Barrier; });
    if (Barrier.Count && TooMany != Excess.end()) {
      Break(*TooMany->At, TooMany->Arrivals, TooMany->Arrivals.Least);
    } else if (SeesAll && isCountedInThreads(Barrier)) {
      Break(*First, FirstTally, Barrier.Count / WarpSize);
    } else if (Barrier.Count && SeesAll && !Barrier.HasHiddenArrivals &&
               !Barrier.Blocked.empty()) {
      uint64_t Most = Barrier.FirstPhaseMost;
      if (Most < Barrier.Count ||
          (Most == Barrier.FirstPhaseLeast && Most % Barrier.Count))
        Break(*First, FirstTally, Most);
    }

    // The sites fill a phase together, or each fills one alone.
    uint64_t Together = 0;
    bool IsExact = true, EachFills = true;
    for (const auto &[Site, Side] : Barrier.Sides) {
      Together += Side.second.Most;
      IsExact &= Side.second.Least == Side.second.Most;
      EachFills &= Side.second.Most == Barrier.Count;
    }
    if (SeesAll && IsExact && !Barrier.HasOtherSources &&
        (EachFills || Together == Barrier.Count))
      return;
    for (const auto &[Site, Side] : Barrier.Sides)
      Report(
          *Side.first,
          Verdict::open(Barrier.Count
                            ? "not all of a phase's arrivals are accounted for"
                            : "the barrier's count is a run-time value"));
  }

  struct Overflow {
    const Mbarrier *Barrier;
    const Event *At;
    Tally Arrivals;
  };

  Machine &M;
  Outcomes &Ways;
  Reporter Report;
  MapVector<Address, Mbarrier> Barriers;
  SmallVector<Overflow, 0> Excess;
  DenseSet<const CallPath *> Counted, Releases;
  DenseMap<unsigned, const Event *> LastWaitInLoop;
  DenseSet<std::tuple<const CallPath *, Cond, const Object *, int64_t>> Strays;
  /// Whether threads have waited for one another by now, other than all at
  /// once.
  bool MayTakeTurns = false;
};

} // namespace

void Judge::judgeMbarriers() {
  ArrivalCounter(M, Ways, [&](const Event &E, const Verdict &Result) {
    // A commit's own contract is that of one thread.
    if (Sites.contains(E.Site) &&
        (E.Op->Does == Role::Arrive || Result.isFaulty()))
      worsen(E.Site, E, Result);
  }).run();
}

} // namespace cuda_warp

// Adds up the arrivals at each mbarrier, and holds them against its count.

#include "analysis/contracts/Counting.h"

using namespace llvm;

namespace cuda_warp {

namespace {

using Address = std::tuple<const Object *, const Opaque *, int64_t>;

/// The arrivals that one execution brings, over the outcomes that have any.
struct Tally {
  const Event *At = nullptr;
  uint64_t Least = UINT64_MAX, Most = 0, LeastOfOneWarp = UINT64_MAX;
  ThreadSet Example;
};

/// An mbarrier, from one initialisation to the next.
struct Mbarrier {
  const Event *Init;
  /// Zero if it is not known.
  uint64_t Count;
  /// How many block-wide barriers came before its last use, and before the
  /// initialisation that replaced an earlier one.
  std::optional<unsigned> LastUse, Renewal;
  /// The threads that have seen the first phase end, and so add no more to it.
  Cond PastFirstPhase = Never;
  uint64_t FirstPhaseLeast = 0, FirstPhaseMost = 0;
  /// Whether the first phase may get arrivals that are not counted.
  bool HasHiddenArrivals = false;
  /// Whether any phase may: then nothing is proved.
  bool HasOtherSources = false;
  /// Whether a site that was never seen to hit a known barrier may hit it.
  bool HasUnplacedSources = false;
  bool IsAwaited = false, FirstPhaseIsAwaited = false;
  /// The first execution of each site that arrives.
  SmallMapVector<const CallPath *, Tally, 2> Sides;
  /// The first execution that brings more than the count.
  std::optional<Tally> Excess;
};

class ArrivalCounter {
public:
  ArrivalCounter(Terms &T, Outcomes &Ways, const Trace &Log, Reporter Report)
      : T(T), Conds(T.Conds), Ways(Ways), Log(Log), Report(Report) {}

  void run() {
    // A role may come earlier in the walk than the one that initialises.
    for (const Event &E : Log.Events)
      if (const auto *Init = E.as<MbarrierInit>())
        for (const auto &[Where, Threads] : targetsOf(E, Init->Mbarrier))
          Barriers.try_emplace(Where, Mbarrier{&E, countOf(E, Where, Threads)});
    for (const Event &E : Log.Events)
      step(E);
    for (const auto &[Where, Barrier] : Barriers)
      conclude(Barrier);
    for (const Event &E : Log.Events)
      if (E.Op->Rule == Contract::Arrival && !Counted.contains(E.Site))
        Report(E, Verdict::open(Doubt::MbarrierUnknown));
  }

private:
  SmallMapVector<Address, ThreadSet, 1> targetsOf(const Event &E,
                                                  const Value &Operand) {
    const ThreadSet &Threads = Conds.possible(E.Active);
    SmallMapVector<Address, ThreadSet, 1> Targets;
    Sum Parts = T.split(T.within(Operand.T, E.Active));
    if (Parts.Offset->isConstant())
      Targets[{Parts.Base, Parts.Symbol, Parts.Offset->Min}] = Threads;
    else
      for (unsigned Thread : Threads)
        Targets[{Parts.Base, Parts.Symbol, (*Parts.Offset)[Thread]}].insert(
            Thread);
    return Targets;
  }

  uint64_t countOf(const Event &E, const Address &Where,
                   const ThreadSet &Threads) {
    const auto *Counts =
        dyn_cast<Known>(T.within(E.as<MbarrierInit>()->Count.T, E.Active));
    const Opaque *Symbol = std::get<1>(Where);
    return Counts && (!Symbol || Symbol->Classes->isConstant())
               ? (*Counts)[Threads.first()]
               : 0;
  }

  /// Arrivals start anew if block-wide barriers set the initialisation apart.
  /// Otherwise it is not known which of the two an arrival meets.
  void reinitialize(const Event &E, Mbarrier &Barrier, uint64_t Count) {
    if (Barrier.LastUse && Barrier.LastUse != Epoch &&
        Conds.isKnown(E.Active)) {
      conclude(Barrier);
      Barrier = {&E, Count, {}, Epoch};
      return;
    }
    Barrier.HasHiddenArrivals |= Barrier.LastUse.has_value();
    if (Barrier.Count != Count)
      Barrier.Count = 0;
  }

  Tally tally(const Event &E, Cond Arriving, const Known &Weights) {
    auto Total = [&](const ThreadSet &Threads) {
      if (Weights.isConstant())
        return uint64_t(Weights.Min) * Threads.size();
      uint64_t Sum = 0;
      for (unsigned Thread : Threads)
        Sum += Weights[Thread];
      return Sum;
    };
    Tally Result{&E};
    for (const Outcome &One : Ways.of(Arriving)) {
      ThreadSet Must = Conds.certain(One.first);
      if (Result.Example.empty())
        Result.Example = Conds.possible(One.first);
      Result.Least = std::min(Result.Least, Total(Must));
      Result.Most = std::max(Result.Most, Total(Conds.possible(One.first)));
      Result.LeastOfOneWarp = std::min(
          Result.LeastOfOneWarp,
          Total(Must & ThreadSet::ofWarp(Must.first() / WarpSize % MaxWarps)));
    }
    return Result;
  }

  /// An address that no initialisation has may be any barrier of its object.
  void strayArrival(const Event &E, const Address &Where, Cond Arriving) {
    auto [Base, Symbol, Offset] = Where;
    if (!Strays.insert({E.Site, E.Active, Base, Offset}).second)
      return;
    for (auto &[Own, Barrier] : Barriers) {
      if (Base && std::get<0>(Own) && Base != std::get<0>(Own))
        continue;
      bool IsLaterRound = Counted.contains(E.Site);
      Barrier.HasHiddenArrivals |=
          !IsLaterRound ||
          Conds.without(Arriving, Barrier.PastFirstPhase) != Never;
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
        Conds.possible(E.Active).roundedUpTo(WarpSize).isSubsetOf(
            Conds.possible(Wait->second->Active)))
      Releases.insert(E.Site);
  }

  /// A pipeline's barrier whose count is the threads of the warps that release
  /// it, though only one lane of each does.
  bool isCountedInThreads(const Mbarrier &Barrier) {
    uint64_t Warps = 0;
    for (const auto &[Site, Side] : Barrier.Sides) {
      if (!Releases.contains(Site) || Side.Least != Side.Most ||
          Side.Most != Side.Example.warpCount())
        return false;
      Warps += Side.Most;
    }
    return Barrier.IsAwaited && !Barrier.HasOtherSources &&
           !Barrier.HasUnplacedSources && Barrier.Count == Warps * WarpSize &&
           Barrier.FirstPhaseMost < Barrier.Count;
  }

  void arrive(const Event &E, Mbarrier &Barrier, Cond Arriving) {
    const MbarrierArrival &Arrival = *E.as<MbarrierArrival>();
    const auto *Weights = dyn_cast<Known>(T.within(Arrival.Count.T, E.Active));
    Counted.insert(E.Site);
    if (!Weights || Arrival.Blocks.T || Arrival.Drops) {
      Barrier.HasHiddenArrivals = Barrier.HasOtherSources = true;
      if (Arrival.Drops)
        Barrier.Count = 0;
      return doubt(E, Doubt::ArrivalsUnknown);
    }

    Tally Here = tally(E, Arriving, *Weights);
    if (!Here.Most)
      return;
    Barrier.Sides.try_emplace(E.Site, Here);
    if (Cond Early = Conds.without(Arriving, Barrier.PastFirstPhase);
        Early != Never) {
      Barrier.HasHiddenArrivals |= E.Loop != 0;
      Barrier.FirstPhaseMost += tally(E, Early, *Weights).Most;
      if (Early == Arriving && Conds.isKnown(E.Active) && !MayTakeTurns)
        Barrier.FirstPhaseLeast += Here.Least;
    }
    // Warps may share a barrier in turns, but the lanes of one warp cannot.
    if (!Barrier.Excess && Barrier.Count &&
        (MayTakeTurns ? Here.LeastOfOneWarp : Here.Least) > Barrier.Count)
      Barrier.Excess = Here;
  }

  void testPhase(const PhaseTest &Test, Mbarrier &Barrier, Cond Testing) {
    Barrier.IsAwaited |= Test.Blocks;
    // A parity of 1 names the phase before the first, which is over at once. No
    // token does.
    if (Test.Parity.T && constantOf(Test.Parity.T) != 0)
      return;
    Barrier.FirstPhaseIsAwaited |= Test.Blocks;
    Barrier.PastFirstPhase = Conds.either(
        Barrier.PastFirstPhase,
        Test.Blocks ? Testing : Conds.both(Testing, Test.Succeeds));
  }

  void use(const Event &E, const Value &Operand) {
    const auto *Test = E.as<PhaseTest>();
    for (const auto &[Where, Threads] : targetsOf(E, Operand)) {
      Cond Users = Conds.both(E.Active, Conds.of(Threads));
      auto *Found = Barriers.find(Where);
      if (Found == Barriers.end()) {
        if (!Test)
          strayArrival(E, Where, Users);
        continue;
      }
      Mbarrier &Barrier = Found->second;
      Barrier.LastUse = Epoch;
      // It may still meet the earlier initialisation.
      if (Barrier.Renewal == Epoch)
        Barrier.Count = 0;
      Test ? testPhase(*Test, Barrier, Users) : arrive(E, Barrier, Users);
    }
  }

  void step(const Event &E) {
    if (const auto *Init = E.as<MbarrierInit>()) {
      for (const auto &[Where, Threads] : targetsOf(E, Init->Mbarrier))
        if (auto *Found = Barriers.find(Where);
            Found != Barriers.end() && Found->second.Init != &E)
          reinitialize(E, Found->second, countOf(E, Where, Threads));
    } else if (const auto *Arrival = E.as<MbarrierArrival>()) {
      if (E.Loop && E.Op->Rule == Contract::Arrival)
        noteRelease(E);
      use(E, Arrival->Mbarrier);
    } else if (const auto *Test = E.as<PhaseTest>()) {
      if (E.Loop && Test->Blocks)
        LastWaitInLoop[E.Loop] = &E;
      use(E, Test->Mbarrier);
    }
    if (synchronizesBlock(E, Conds))
      ++Epoch;
    else
      MayTakeTurns |= (mayWait(E) && E.Op->Rule != Contract::BlockBarrier) ||
                      E.Op->Rule == Contract::NamedBarrier;
  }

  /// A commit's own contract is that of one thread, so it needs no sum.
  void doubt(const Event &E, Doubt::Form Why) {
    if (E.Op->Rule == Contract::Arrival)
      Report(E, Verdict::open(Why));
  }

  /// Whether the sites fill a phase together, or each fills one alone.
  bool addsUp(const Mbarrier &Barrier) {
    uint64_t Together = 0;
    bool EachFills = true, MayCoincide = true;
    const Event &First = *Barrier.Sides.front().second.At;
    for (const auto &[Site, Side] : Barrier.Sides) {
      if (Side.Least != Side.Most)
        return false;
      Together += Side.Most;
      EachFills &= Side.Most == Barrier.Count;
      MayCoincide &= Ways.mayCoincide(First.Active, Side.At->Active);
    }
    return Log.showsAllArrivals() && !Barrier.HasOtherSources &&
           (EachFills || (Together == Barrier.Count && MayCoincide));
  }

  void conclude(const Mbarrier &Barrier) {
    const auto *First = find_if(Barrier.Sides, [](const auto &Side) {
      return Side.second.At->Op->Rule != Contract::None;
    });
    if (First == Barrier.Sides.end())
      return;
    auto Break = [&](const Tally &Side, uint64_t Arrivals) {
      Report(*Side.At, Verdict::broken({FaultKind::ArrivalCount,
                                        Side.Example,
                                        {},
                                        Barrier.Count,
                                        Arrivals},
                                       Barrier.Init->Site));
    };
    uint64_t Most = Barrier.FirstPhaseMost;
    if (Barrier.Count && Barrier.Excess)
      Break(*Barrier.Excess, Barrier.Excess->Least);
    else if (Log.showsAllArrivals() && isCountedInThreads(Barrier))
      Break(First->second, Barrier.Count / WarpSize);
    else if (Barrier.Count && Log.showsAllArrivals() &&
             !Barrier.HasHiddenArrivals && Barrier.FirstPhaseIsAwaited &&
             (Most < Barrier.Count ||
              (Most == Barrier.FirstPhaseLeast && Most % Barrier.Count)))
      Break(First->second, Most);

    if (!addsUp(Barrier))
      for (const Tally &Side : make_second_range(Barrier.Sides))
        doubt(*Side.At, Barrier.Count ? Doubt::ArrivalsUnaccounted
                                      : Doubt::MbarrierCountUnknown);
  }

  Terms &T;
  Conditions &Conds;
  Outcomes &Ways;
  const Trace &Log;
  Reporter Report;
  MapVector<Address, Mbarrier> Barriers;
  DenseSet<const CallPath *> Counted, Releases;
  DenseMap<unsigned, const Event *> LastWaitInLoop;
  DenseSet<std::tuple<const CallPath *, Cond, const Object *, int64_t>> Strays;
  unsigned Epoch = 0;
  /// Whether threads have waited for one another by now, other than all at
  /// once.
  bool MayTakeTurns = false;
};

} // namespace

void countAtMbarriers(Terms &T, Outcomes &Ways, const Trace &Log,
                      Reporter Report) {
  ArrivalCounter(T, Ways, Log, Report).run();
}

} // namespace cuda_warp

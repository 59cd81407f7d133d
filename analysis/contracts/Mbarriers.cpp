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
  /// The threads of the first outcome, and those that bring the most.
  ThreadSet Example, Fullest;
};

/// An mbarrier, from one initialisation to the next.
struct Mbarrier {
  const Event *Init;
  /// Zero if it is not known.
  uint64_t Count;
  unsigned Target;
  /// How many block-wide barriers came before its last use, and before the
  /// initialisation that replaced an earlier one.
  std::optional<unsigned> LastUse, Renewal;
  /// Whether it may get arrivals that are not counted: then nothing is proved.
  bool HasOtherSources = false;
  /// Whether it may be initialised again while it is in use.
  bool MayBeReset = false;
  bool IsAwaited = false;
  /// The executions whose arrivals are counted.
  MapVector<const Event *, Tally> Tallies;
};

SmallMapVector<int64_t, ThreadSet, 1> groupBy(const Known &Numbers,
                                              const ThreadSet &Threads) {
  SmallMapVector<int64_t, ThreadSet, 1> Groups;
  if (Numbers.isConstant())
    Groups[Numbers.Min] = Threads;
  else
    for (unsigned Thread : Threads)
      Groups[Numbers[Thread]].insert(Thread);
  return Groups;
}

class ArrivalCounter : public Counter {
public:
  explicit ArrivalCounter(const Counting &Given) : Counter(Given) {
    // A role may come earlier in the walk than the one that initialises.
    for (const Event &E : Log.Events)
      if (const auto *Init = E.as<MbarrierInit>()) {
        InitTargets[&E] = targetsOf(E, Init->Mbarrier);
        for (const auto &[Where, Threads] : InitTargets[&E])
          if (!Current.contains(Where))
            Current[Where] = &All.emplace_back(&E, countOf(E, Where, Threads),
                                               Play.addMbarrier());
      }
    for (const Event &E : Log.Events)
      step(E);
    for (const Mbarrier &Barrier : All)
      Play.setCount(Barrier.Target, Barrier.Count);
  }

  void conclude() override {
    for (const Mbarrier &Barrier : All)
      conclude(Barrier);
    for (const Event &E : Log.Events)
      if (E.Op->Rule == Contract::Arrival && !Counted.contains(E.Site))
        Report(E, Verdict::open(Doubt::MbarrierUnknown));
  }

private:
  SmallMapVector<Address, ThreadSet, 1> targetsOf(const Event &E,
                                                  const Value &Operand) {
    SmallMapVector<Address, ThreadSet, 1> Targets;
    Sum Parts = T.split(T.within(Operand.T, E.Active));
    for (const auto &[Offset, Threads] :
         groupBy(*Parts.Offset, Conds.possible(E.Active)))
      Targets[{Parts.Base, Parts.Symbol, Offset}] = Threads;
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
  void reinitialize(const Event &E, Mbarrier *&Barrier, uint64_t Count) {
    if (Barrier->LastUse && Barrier->LastUse != Epoch &&
        Conds.isKnown(E.Active)) {
      Barrier =
          &All.emplace_back(&E, Count, Play.addMbarrier(), std::nullopt, Epoch);
      return;
    }
    Barrier->MayBeReset |= Barrier->LastUse.has_value();
    if (Barrier->Count != Count)
      Barrier->Count = 0;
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
      if (uint64_t Most = Total(Conds.possible(One.first));
          Most > Result.Most) {
        Result.Most = Most;
        Result.Fullest = Conds.possible(One.first);
      }
      Result.LeastOfOneWarp = std::min(
          Result.LeastOfOneWarp,
          Total(Must & ThreadSet::ofWarp(Must.first() / WarpSize % MaxWarps)));
    }
    return Result;
  }

  /// A token names the phase of its warp's last arrival.
  static Step stepAt(const Mbarrier &Barrier, Step::Form Kind,
                     int64_t Count = 0) {
    return {.Kind = Kind,
            .Target = Barrier.Target,
            .Token = Barrier.Target,
            .Count = int32_t(Count)};
  }

  /// An address that no initialisation has may be any barrier of its object.
  void strayArrival(const Event &E, const Address &Where, Cond Arriving) {
    auto [Base, Symbol, Offset] = Where;
    if (!Strays.insert({E.Site, E.Active, Base, Offset}).second)
      return;
    for (auto &[Own, Barrier] : Current) {
      if (Base && std::get<0>(Own) && Base != std::get<0>(Own))
        continue;
      Play.list(E, Conds.possible(Arriving), stepAt(*Barrier, Step::Arrive));
      Barrier->HasOtherSources |=
          !Counted.contains(E.Site) && (!Base || Offset == std::get<2>(Own));
    }
  }

  void arrive(const Event &E, Mbarrier &Barrier, Cond Arriving) {
    const MbarrierArrival &Arrival = *E.as<MbarrierArrival>();
    const auto *Weights = dyn_cast<Known>(T.within(Arrival.Count.T, E.Active));
    Counted.insert(E.Site);
    if (!Weights || Arrival.Blocks.T || Arrival.Drops) {
      Play.list(E, Conds.possible(Arriving), stepAt(Barrier, Step::Arrive));
      Barrier.HasOtherSources = true;
      if (Arrival.Drops)
        Barrier.Count = 0;
      return doubt(E, Doubt::ArrivalsUnknown);
    }

    Tally Here = tally(E, Arriving, *Weights);
    if (!Here.Most)
      return;
    Barrier.Tallies[&E] = Here;
    for (const auto &[Weight, Threads] : groupBy(*Weights, Here.Fullest))
      Play.list(E, Threads, stepAt(Barrier, Step::Arrive, Weight));
  }

  void testPhase(const Event &E, Mbarrier &Barrier, const ThreadSet &Threads) {
    const PhaseTest &Test = *E.as<PhaseTest>();
    Barrier.IsAwaited |= Test.Blocks;
    const Known *Parities =
        Test.Parity.T ? dyn_cast<Known>(T.within(Test.Parity.T, E.Active))
                      : T.constant(0);
    if (!Test.Blocks || !Parities)
      return Play.listUnseenWait(E, Threads);
    for (const auto &[Parity, Waiters] : groupBy(*Parities, Threads)) {
      Step Wait = stepAt(Barrier, Step::Await);
      Wait.Parity = Parity & 1;
      Wait.Token = Test.Parity.T ? 0 : Wait.Token;
      Play.list(E, Waiters, Wait);
    }
  }

  void use(const Event &E, const Value &Operand) {
    for (const auto &[Where, Threads] : targetsOf(E, Operand)) {
      Cond Users = Conds.both(E.Active, Conds.of(Threads));
      Mbarrier *Barrier = Current.lookup(Where);
      if (!Barrier) {
        E.as<PhaseTest>() ? Play.listUnseenWait(E, Threads)
                          : strayArrival(E, Where, Users);
        continue;
      }
      Barrier->LastUse = Epoch;
      // It may still meet the earlier initialisation.
      if (Barrier->Renewal == Epoch)
        Barrier->Count = 0;
      E.as<PhaseTest>() ? testPhase(E, *Barrier, Threads)
                        : arrive(E, *Barrier, Users);
    }
  }

  void step(const Event &E) {
    if (E.as<MbarrierInit>()) {
      for (const auto &[Where, Threads] : InitTargets[&E])
        if (Mbarrier *&Barrier = Current[Where]; Barrier->Init != &E)
          reinitialize(E, Barrier, countOf(E, Where, Threads));
    } else if (const auto *Arrival = E.as<MbarrierArrival>()) {
      use(E, Arrival->Mbarrier);
    } else if (const auto *Test = E.as<PhaseTest>()) {
      use(E, Test->Mbarrier);
    }
    Epoch += synchronizesBlock(E);
  }

  /// A commit's own contract is that of one thread, so it needs no sum.
  void doubt(const Event &E, Doubt::Form Why) {
    if (E.Op->Rule == Contract::Arrival)
      Report(E, Verdict::open(Why));
  }

  /// Whether the sites fill a phase together, or each fills one alone.
  bool addsUp(const Mbarrier &Barrier, ArrayRef<const Tally *> Sides) {
    uint64_t Together = 0;
    bool EachFills = true, MayCoincide = true;
    for (const Tally *Side : Sides) {
      if (Side->Least != Side->Most)
        return false;
      Together += Side->Most;
      EachFills &= Side->Most == Barrier.Count;
      MayCoincide &= Ways.mayCoincide(Sides[0]->At->Active, Side->At->Active);
    }
    return Log.showsAllArrivals() && !Barrier.HasOtherSources &&
           (EachFills || (Together == Barrier.Count && MayCoincide));
  }

  /// An execution that is too much for a phase all by itself. Warps may share a
  /// barrier in turns, but the lanes of one warp cannot.
  const Tally *excessAt(const Mbarrier &Barrier) {
    ArrayRef<Meeting> Miscounts = Play.miscountsAt(Barrier.Target);
    for (const Tally &Side : make_second_range(Barrier.Tallies))
      if (Side.Least > Barrier.Count &&
          (Side.LeastOfOneWarp > Barrier.Count ||
           any_of(Miscounts, [&](const Meeting &Met) {
             return Met.Sides.lookup(Side.At) > Barrier.Count;
           })))
        return &Side;
    return nullptr;
  }

  /// Whether no input gives \p Met the arrivals of whole phases.
  bool isCertain(const Mbarrier &Barrier, const Meeting &Met) {
    if (!Log.showsAllArrivals() || Barrier.MayBeReset || !Barrier.IsAwaited ||
        Met.Arrivals % Barrier.Count == 0)
      return false;
    return all_of(Met.Sides.keys(), [&](const Event *E) {
      return Barrier.Tallies.contains(E) && !E->Loop &&
             (Met.Kind == Miscount::Shortage || Conds.isKnown(E->Active));
    });
  }

  void judgeCount(const Mbarrier &Barrier, const Tally &First) {
    auto Break = [&](const Tally &Side, uint64_t Arrivals) {
      Report(*Side.At, Verdict::broken({FaultKind::ArrivalCount,
                                        Side.Example,
                                        {},
                                        Barrier.Count,
                                        Arrivals},
                                       Barrier.Init->Site));
    };
    if (const Tally *Excess = excessAt(Barrier))
      return Break(*Excess, Excess->Least);
    for (const Meeting &Met : Play.miscountsAt(Barrier.Target))
      if (isCertain(Barrier, Met))
        return Break(First, Met.Arrivals);
  }

  void conclude(const Mbarrier &Barrier) {
    // Each site stands with its first execution.
    SmallVector<const Tally *> Sides;
    SmallDenseSet<const CallPath *> Sites;
    for (const auto &[E, Side] : Barrier.Tallies)
      if (Sites.insert(E->Site).second)
        Sides.push_back(&Side);
    auto *First = find_if(Sides, [](const Tally *Side) {
      return Side->At->Op->Rule != Contract::None;
    });
    if (First == Sides.end())
      return;
    if (Barrier.Count)
      judgeCount(Barrier, **First);
    if (!addsUp(Barrier, Sides))
      for (const Tally *Side : Sides)
        doubt(*Side->At, Barrier.Count ? Doubt::ArrivalsUnaccounted
                                       : Doubt::MbarrierCountUnknown);
  }

  std::deque<Mbarrier> All;
  MapVector<Address, Mbarrier *> Current;
  /// Kept, since an address that is a choice gets a new symbol at each split.
  DenseMap<const Event *, SmallMapVector<Address, ThreadSet, 1>> InitTargets;
  DenseSet<const CallPath *> Counted;
  DenseSet<std::tuple<const CallPath *, Cond, const Object *, int64_t>> Strays;
  unsigned Epoch = 0;
};

} // namespace

std::unique_ptr<Counter> countAtMbarriers(const Counting &Given) {
  return std::make_unique<ArrivalCounter>(Given);
}

} // namespace cuda_warp

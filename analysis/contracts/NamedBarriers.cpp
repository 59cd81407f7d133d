// Adds up the warps at each barrier that has a count.

#include "analysis/contracts/Counting.h"

using namespace llvm;

namespace cuda_warp {

namespace {

/// The warps that one execution brings to one barrier.
struct Side {
  const Event *At;
  ThreadSet Warps;
  /// How many block-wide barriers came before it.
  unsigned Epoch;
  /// Whether all of these warps come whenever any does.
  bool IsExact;
};

/// All uses of one barrier number with one count.
struct NamedBarrier {
  unsigned Target = 0;
  SmallVector<Side, 2> Sides;
  ThreadSet Warps;
  /// The warps that have arrived without waiting, and those of them that have
  /// not waited for anything since.
  ThreadSet Arrived, JustArrived;
  /// The warps that wait after they arrived, and so may count twice, and those
  /// for which nothing between lets the barrier complete.
  ThreadSet MayCountTwice, CountTwice;

  const Side *firstWait() const {
    const Side *Found =
        find_if(Sides, [](const Side &S) { return S.At->waits(); });
    return Found == Sides.end() ? nullptr : Found;
  }
};

class WarpCounter : public Counter {
public:
  explicit WarpCounter(const Counting &Given)
      : Counter(Given), SeesAllUses(Log.showsAllArrivals()) {
    for (const Event &E : Log.Events)
      step(E);
  }

  void conclude() override {
    for (const auto &[Id, Barrier] : Barriers) {
      if (isProved(Id, Barrier))
        continue;
      for (const Side &Use : Barrier.Sides)
        Report(*Use.At, Verdict::open(Doubt::BarrierSidesUnknown));
      judgeCount(Id, Barrier);
    }
    for (const auto &[Id, Barrier] : Barriers)
      judgeReductions(Id, Barrier);
  }

private:
  struct Key {
    int64_t Number;
    uint64_t Count;
    auto operator<=>(const Key &) const = default;
  };

  void step(const Event &E) {
    const auto *Use = E.as<BarrierUse>();
    if (Use && Use->Count.T && !Ways.of(E.Active).empty())
      addSides(E, *Use);
    else if (Use && !Use->Count.T)
      BlockBarrierNumbers.insert(constantOf(Use->Number.T).value_or(0));

    Epoch += E.Op->Rule == Contract::BlockBarrier || synchronizesBlock(E);
    if (E.waits() || E.as<PhaseTest>())
      for (NamedBarrier &Barrier : make_second_range(Barriers))
        Barrier.JustArrived = Barrier.JustArrived -
                              Conds.possible(E.Active).roundedUpTo(WarpSize);
  }

  bool comeTogether(Cond Active, const ThreadSet &Threads) {
    ThreadSet Warps = Threads.roundedUpTo(WarpSize);
    return all_of(Ways.of(Conds.both(Active, Conds.of(Threads))),
                  [&](const Outcome &One) {
                    return Ways.arrivalsOf(One.first).always(
                        [&](const ThreadSet &S) {
                          return S.roundedUpTo(WarpSize) == Warps;
                        });
                  });
  }

  void addSides(const Event &E, const BarrierUse &Use) {
    const auto *Numbers = dyn_cast<Known>(T.within(Use.Number.T, E.Active));
    const auto *Counts = dyn_cast<Known>(T.within(Use.Count.T, E.Active));
    if (!Numbers || !Counts) {
      SeesAllUses = false;
      HasUnknownUses = true;
      Play.listUnseenWait(E, Conds.possible(E.Active));
      return Report(E, Verdict::open(Doubt::BarrierOperandsUnknown));
    }
    std::map<Key, ThreadSet> Callers;
    for (unsigned Thread : Conds.possible(E.Active))
      Callers[{(*Numbers)[Thread], uint64_t((*Counts)[Thread])}].insert(Thread);
    for (const auto &[Id, Threads] : Callers) {
      NamedBarrier &Barrier = Barriers[Id];
      if (Barrier.Sides.empty())
        Barrier.Target = Play.addNamedBarrier();
      Play.listMeeting(E, Threads, Barrier.Target, Id.Count);
      ThreadSet Warps = Threads.roundedUpTo(WarpSize);
      Barrier.Sides.push_back(
          {&E, Warps, Epoch, comeTogether(E.Active, Threads)});
      Barrier.Warps |= Warps;
      if (E.waits()) {
        Barrier.MayCountTwice |= Barrier.Arrived & Warps;
        Barrier.CountTwice |= Barrier.JustArrived & Warps;
      } else {
        Barrier.Arrived |= Warps;
        Barrier.JustArrived |= Warps;
      }
    }
  }

  bool runTogether(const Side &A, const Side &B) {
    Cond L = Conds.both(A.At->Active, Conds.of(A.Warps)),
         R = Conds.both(B.At->Active, Conds.of(B.Warps));
    return A.At->Loop == B.At->Loop && Ways.implies(L, R) && Ways.implies(R, L);
  }

  /// Whether \p Count threads make up all of \p Sides, and each of their warps
  /// comes as often as every other, whatever the inputs.
  bool areBalanced(ArrayRef<Side> Sides, uint64_t Count) {
    ThreadSet All;
    SmallVector<std::pair<const Side *, std::array<unsigned, MaxWarps>>, 2>
        Groups;
    for (const Side &Use : Sides) {
      All |= Use.Warps;
      if (!Use.IsExact || All.size() > Count)
        return false;
      if (Use.Warps.size() == Count)
        continue;
      auto *Group = find_if(Groups, [&](const auto &Other) {
        return runTogether(*Other.first, Use);
      });
      if (Group == Groups.end())
        Group = &Groups.emplace_back(&Use, std::array<unsigned, MaxWarps>{});
      for (unsigned Warp : seq(MaxWarps))
        Group->second[Warp] += Use.Warps.lanesOf(Warp) != 0;
    }
    return All.size() == Count && all_of(Groups, [&](const auto &Group) {
             return count(Group.second, Group.second[All.first() / WarpSize]) ==
                    All.warpCount();
           });
  }

  /// Whether other warps may be at the same number meanwhile, with another
  /// count.
  bool sharesNumber(Key Id, const NamedBarrier &Barrier) {
    bool LeavesWarpsOut = !Conds.everyone().isSubsetOf(Barrier.Warps);
    if (LeavesWarpsOut &&
        (HasUnknownUses || BlockBarrierNumbers.contains(Id.Number)))
      return true;
    return any_of(Barriers, [&](const auto &Other) {
      ArrayRef<Side> Theirs = Other.second.Sides;
      return Other.first.Number == Id.Number && Other.first != Id &&
             Theirs.front().Epoch <= Barrier.Sides.back().Epoch &&
             Barrier.Sides.front().Epoch <= Theirs.back().Epoch;
    });
  }

  bool isProved(Key Id, const NamedBarrier &Barrier) {
    if (!Barrier.CountTwice.empty() || sharesNumber(Id, Barrier))
      return false;
    if (areBalanced(Barrier.Sides, Id.Count))
      return true;
    // A block-wide barrier hands the number on to other warps.
    for (ArrayRef<Side> Left = Barrier.Sides; !Left.empty();) {
      ArrayRef<Side> InEpoch = Left.take_while(
          [&](const Side &S) { return S.Epoch == Left[0].Epoch; });
      if (!areBalanced(InEpoch, Id.Count))
        return false;
      Left = Left.drop_front(InEpoch.size());
    }
    return true;
  }

  /// Whether each warp comes once, and all sides under the same conditions.
  bool isUsedOnce(const NamedBarrier &Barrier) {
    ThreadSet Seen;
    return all_of(Barrier.Sides, [&](const Side &Use) {
      bool IsFirstUse = !Seen.intersects(Use.Warps);
      Seen |= Use.Warps;
      return IsFirstUse && Use.IsExact && !Use.At->Loop &&
             runTogether(Use, Barrier.Sides[0]);
    });
  }

  /// The wait of other warps at the same number, but with another count.
  const Side *waitWithOtherCount(Key Id, const NamedBarrier &Barrier) {
    for (const auto &[OtherId, Other] : Barriers)
      if (OtherId.Number == Id.Number && Other.firstWait() &&
          !Other.Warps.intersects(Barrier.Warps))
        return Other.firstWait();
    return nullptr;
  }

  /// More warps than the count may use a barrier, if they take turns.
  bool isOverfull(uint64_t Count, const NamedBarrier &Barrier) {
    if (Barrier.Warps.size() <= Count)
      return false;
    ArrayRef<Meeting> Surpluses = Play.miscountsAt(Barrier.Target);
    if (isUsedOnce(Barrier))
      return Barrier.Warps.size() % Count || !Surpluses.empty();
    return any_of(Barrier.Sides, [&](const Side &Use) {
      return Use.IsExact && any_of(Surpluses, [&](const Meeting &Met) {
               return Met.Sides.lookup(Use.At) > Count;
             });
    });
  }

  void judgeCount(Key Id, const NamedBarrier &Barrier) {
    uint64_t Count = Id.Count, Total = Barrier.Warps.size(),
             Most = Total + Barrier.MayCountTwice.size();
    const Side *Wait = Barrier.firstWait();
    // Arrivals that fall short matter only if some thread waits.
    const Side *Partner =
        Wait || Most >= Count ? nullptr : waitWithOtherCount(Id, Barrier);
    if (Count && Count % WarpSize == 0 &&
        !(SeesAllUses && (Wait || Partner) &&
          (Most < Count || isOverfull(Count, Barrier))))
      return;

    const Event &Blamed = *(Wait ? *Wait : Barrier.Sides[0]).At;
    const Side *Other = find_if(Barrier.Sides, [&](const Side &Use) {
      return Use.At->Active != Blamed.Active;
    });
    Other = Other == Barrier.Sides.end() ? Partner : Other;
    Report(Blamed, Verdict::broken({FaultKind::BarrierCount,
                                    Ways.picture(Blamed.Active), Barrier.Warps,
                                    Count, Total > Count ? Total : Most},
                                   Other ? Other->At->Site : nullptr));
  }

  /// A reduction must not share a round of its barrier with any other use.
  void judgeReductions(Key Id, const NamedBarrier &Barrier) {
    const Side *Reduction = nullptr, *Plain = nullptr;
    ThreadSet Reducing;
    bool AreWhole = true;
    for (const Side &Use : Barrier.Sides) {
      bool Reduces = Use.At->Op->Does == Action::ReduceAtBarrier;
      (Reduces ? Reduction : Plain) = &Use;
      Reducing |= Reduces ? Use.Warps : ThreadSet();
      AreWhole &= Use.Warps == Barrier.Warps;
    }
    if (!Reduction || !Plain || AreWhole)
      return;
    for (const Side &Use : Barrier.Sides)
      Report(*Use.At, Verdict::open(Doubt::BarrierSidesUnknown));
    if (SeesAllUses && Reducing.size() < Id.Count)
      Report(*Reduction->At,
             Verdict::broken({FaultKind::MixedReduction,
                              Conds.possible(Reduction->At->Active),
                              Barrier.Warps - Reducing},
                             Plain->At->Site));
  }

  std::map<Key, NamedBarrier> Barriers;
  SmallDenseSet<int64_t, 2> BlockBarrierNumbers;
  unsigned Epoch = 0;
  bool SeesAllUses, HasUnknownUses = false;
};

} // namespace

std::unique_ptr<Counter> countAtNamedBarriers(const Counting &Given) {
  return std::make_unique<WarpCounter>(Given);
}

} // namespace cuda_warp

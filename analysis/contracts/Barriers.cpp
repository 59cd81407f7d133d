// The contracts of the block's hardware barriers, with a count and without.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

static bool isBlockBarrier(const Event &E) {
  return E.Op->Rule == Contract::BlockBarrier;
}

static bool waitsForOthers(const Event &E) {
  return E.Op->Does == Role::SyncBarrier || E.Op->Does == Role::WaitOnBarrier ||
         E.Op->Does == Role::Spin;
}

/// Whether one condition sends threads either to \p A or to \p B.
static bool areAlternatives(const Event &A, const Event &B) {
  for (const Guard *L = A.Guards; L; L = L->Outer)
    for (const Guard *R = B.Guards; R; R = R->Outer)
      if (L->Condition == R->Condition && L->Frame == R->Frame &&
          L->Before == R->Before && L->After != R->After)
        return true;
  return false;
}

/// Whether threads at \p A and threads at \p B can complete one barrier.
static bool mayMeet(const Event &A, const Event &B) {
  if (A.Op->Rule != B.Op->Rule)
    return false;
  return A.Site == B.Site ||
         (constantOf(A.Operands[2].T) == 0 && constantOf(B.Operands[2].T) == 0);
}

/// Threads that run to the end of the kernel on their own have exited as far as
/// a barrier can tell. Those hold it up that wait for something else, or that
/// go on together with its threads.
Verdict Judge::judgeAbsence(const Event &E, unsigned Unit) {
  Cond Absent = Conds.without(
      Conds.of(Conds.possible(E.Active).roundedUpTo(Unit) & Conds.everyone()),
      Conds.either(E.Active, E.Exited));
  Cond Live = Never, AtOtherBarrier = Never;
  const CallPath *OtherBarrier = nullptr;
  for (const Event &Other : Events) {
    bool IsLater = &Other > &E;
    if (!IsLater && !(waitsForOthers(Other) && areAlternatives(E, Other)))
      continue;
    Cond There = Conds.both(Other.Active, Absent);
    if (There == Never)
      continue;
    bool IsShared = Conds.both(Other.Active, E.Active) != Never;
    if (!IsShared && mayMeet(E, Other))
      return Verdict::open("the other threads may meet it at another barrier");
    if (IsShared ? IsLater : waitsForOthers(Other))
      Live = Conds.either(Live, There);
    if (!IsShared && isBlockBarrier(E) && isBlockBarrier(Other)) {
      AtOtherBarrier = Conds.either(AtOtherBarrier, There);
      OtherBarrier = OtherBarrier ? OtherBarrier : Other.Site;
    }
    if (IsShared && IsLater && Live == Absent)
      break;
  }
  if (Live == Never)
    return Verdict::holds();

  return overOutcomes(E.Active, Live, [&](const Arrivals &A, Cond Missing) {
    ThreadSet Sure = Conds.certain(Missing);
    if (!A.always([&](const ThreadSet &Threads) {
          return Threads.roundedUpTo(Unit).intersects(Sure);
        }))
      return Verdict::open();
    Sure = Sure & A.example().roundedUpTo(Unit);
    ThreadSet Elsewhere = Sure & Conds.possible(AtOtherBarrier);
    if (!Elsewhere.empty())
      return Verdict::broken({FaultKind::SplitBarrier, A.example(), Elsewhere},
                             OtherBarrier);
    return Verdict::broken({FaultKind::PartialBarrier, A.example(), Sure});
  });
}

Verdict Judge::judgeAttendance(const Event &E, unsigned Unit) {
  Cond Accounted = Conds.either(E.Active, E.Exited);
  if (Accounted == Always)
    return Verdict::holds();
  Verdict Result =
      overOutcomes(E.Active, Accounted, [&](const Arrivals &A, Cond Here) {
        ThreadSet Doubtful =
            (A.May.roundedUpTo(Unit) & Conds.everyone()) - Conds.certain(Here);
        if (!Doubtful.isSubsetOf(Conds.possible(Here)))
          return Verdict::broken({FaultKind::PartialBarrier});
        for (ThreadSet Left = Doubtful; !Left.empty();) {
          ThreadSet Own =
              ThreadSet::ofWarp(Left.first() / WarpSize).roundedUpTo(Unit);
          if (!(Left & Own).isSubsetOf(A.May) || !agree(A.May & Own, A.Classes))
            return Verdict::open();
          Left = Left - Own;
        }
        return Verdict::holds();
      });
  return Result.isFaulty() ? judgeAbsence(E, Unit) : Result;
}

namespace {
/// All uses of one barrier number with one count.
struct NamedBarrier {
  SmallVector<const Event *> Uses;
  const Event *FirstWait = nullptr;
  ThreadSet Warps;
  /// The most threads that one execution is sure to bring.
  unsigned LargestSide = 0;
  /// Whether each warp comes once, and all sides under the same conditions.
  bool IsUsedOnce = true;
  /// How many block barriers came before its first use, and before its last.
  unsigned FirstEpoch = 0, LastEpoch = 0;
};
} // namespace

void Judge::judgeNamedBarriers() {
  MapVector<std::pair<int64_t, int64_t>, NamedBarrier> Barriers;
  bool SeesAllUses = M.Log.isComplete() && !M.Log.CallsUnseenCode;
  bool HasOtherOrder = false;
  unsigned Epoch = 0;
  for (const Event &E : Events) {
    if (E.Op->Rule != Contract::NamedBarrier) {
      HasOtherOrder |= waitsForOthers(E) && !isBlockBarrier(E);
      Epoch += isBlockBarrier(E);
      continue;
    }
    if (!Sites.contains(E.Site))
      continue;
    const auto *Ids = dyn_cast<Known>(M.T.within(E.Operands[0].T, E.Active));
    const auto *Counts = dyn_cast<Known>(M.T.within(E.Operands[1].T, E.Active));
    if (!Ids || !Counts) {
      SeesAllUses = false;
      worsen(E.Site, E,
             Verdict::open("its number or its count is a run-time value"));
      continue;
    }
    SmallMapVector<std::pair<int64_t, int64_t>, ThreadSet, 2> Sides;
    for (unsigned Thread : Conds.possible(E.Active))
      Sides[{(*Ids)[Thread], (*Counts)[Thread]}].insert(Thread);
    bool IsExact = Ways.onlySet(E.Active).has_value();
    for (auto &[Key, Threads] : Sides) {
      NamedBarrier &Barrier = Barriers[Key];
      ThreadSet Warps = Threads.roundedUpTo(WarpSize);
      Barrier.IsUsedOnce &=
          IsExact && !E.Loop && !Barrier.Warps.intersects(Warps) &&
          (Barrier.Uses.empty() ||
           Ways.onlySet(Conds.either(E.Active, Barrier.Uses[0]->Active)));
      if (Barrier.Uses.empty())
        Barrier.FirstEpoch = Epoch;
      Barrier.LastEpoch = Epoch;
      Barrier.Uses.push_back(&E);
      Barrier.Warps |= Warps;
      if (IsExact)
        Barrier.LargestSide = std::max(Barrier.LargestSide, Warps.size());
      if (!Barrier.FirstWait && E.Op->Does == Role::SyncBarrier)
        Barrier.FirstWait = &E;
    }
  }

  for (auto &[Key, Barrier] : Barriers) {
    uint64_t Count = Key.second, Total = Barrier.Warps.size();
    if (Count == Total)
      continue;
    // Arrivals that fall short matter only if some thread waits on the barrier.
    if (!Barrier.FirstWait && Total < Count)
      for (auto &[OtherKey, Other] : Barriers)
        if (OtherKey.first == Key.first && Other.FirstWait &&
            !Other.Warps.intersects(Barrier.Warps)) {
          Barrier.FirstWait = Barrier.Uses[0];
          Barrier.Uses.push_back(Other.FirstWait);
          break;
        }
    // Groups that share a barrier need something else to make them take turns.
    bool MayTakeTurns =
        HasOtherOrder || any_of(Barriers, [&](const auto &Other) {
          return Other.first.first != Key.first &&
                 Other.second.Warps.intersects(Barrier.Warps);
        });
    bool SidesMayTakeTurns =
        MayTakeTurns || Barrier.FirstEpoch != Barrier.LastEpoch;
    bool IsBroken =
        !Count || Count % WarpSize ||
        (SeesAllUses && Barrier.FirstWait &&
         (Total < Count ||
          (Barrier.IsUsedOnce && (Total % Count || !SidesMayTakeTurns)) ||
          (Barrier.LargestSide > Count && !MayTakeTurns)));
    const Event &Blamed =
        Barrier.FirstWait ? *Barrier.FirstWait : *Barrier.Uses[0];
    const CallPath *OtherSide = nullptr;
    for (const Event *Use : Barrier.Uses) {
      worsen(Use->Site, *Use,
             Verdict::open("which warps meet at it is not known"));
      if (!OtherSide && Use->Active != Blamed.Active)
        OtherSide = Use->Site;
    }
    if (IsBroken)
      worsen(Blamed.Site, Blamed,
             Verdict::broken({FaultKind::BarrierCount,
                              Conds.possible(Blamed.Active), Barrier.Warps,
                              Count, Total},
                             OtherSide));
  }
}

} // namespace cuda_warp

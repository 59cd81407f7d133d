// Who must come to one of a block's hardware barriers, and with which operands.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

static constexpr int64_t BarriersInBlock = 16;

static bool isBlockBarrier(const Event &E) {
  return E.Op->Rule == Contract::BlockBarrier;
}

static bool isAligned(const Event &E) {
  const auto *Barrier = E.as<BarrierUse>();
  return Barrier ? Barrier->IsAligned : E.as<ClusterBarrierUse>()->IsAligned;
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

/// Why threads at \p A and at \p B, with the same contract, cannot complete one
/// barrier, if they cannot.
static std::optional<FaultKind> obstacleBetween(const Event &A,
                                                const Event &B) {
  if (A.Site != B.Site && (isAligned(A) || isAligned(B)))
    return FaultKind::SplitBarrier;
  if (A.as<ClusterBarrierUse>())
    return A.Op == B.Op ? std::nullopt : std::optional(FaultKind::SplitBarrier);
  std::optional<int64_t> L = constantOf(A.as<BarrierUse>()->Number.T),
                         R = constantOf(B.as<BarrierUse>()->Number.T);
  if (L && R && L != R)
    return FaultKind::BarrierNumbersDiffer;
  if ((A.Op->Does == Action::ReduceAtBarrier) !=
      (B.Op->Does == Action::ReduceAtBarrier))
    return FaultKind::MixedReduction;
  return std::nullopt;
}

/// Threads that run to the end of the kernel on their own have exited as far as
/// a barrier can tell. Those hold it up that wait for something else, or that
/// go on together with its threads.
Verdict Judge::judgeAbsence(const Event &E, unsigned Unit) {
  Cond Absent = Conds.without(
      Conds.of(Conds.possible(E.Active).roundedUpTo(Unit) & Conds.everyone()),
      Conds.either(E.Active, E.Exited));
  Cond Live = Never, AtOtherBarrier = Never;
  const Event *OtherBarrier = nullptr;
  bool MayBeHeldUp = false;
  // What the absent threads did before they last met these does not matter.
  size_t First = indexOf(E);
  while (First && Conds.without(Conds.either(Absent, E.Active),
                                Events[First - 1].Active) != Never)
    --First;
  for (const Event &Other : Events.drop_front(First)) {
    bool IsLater = &Other > &E;
    bool IsLike = Other.Op->Rule == E.Op->Rule;
    if (!IsLater && !IsLike && !Other.waits())
      continue;
    Cond There = Conds.both(Other.Active, Absent);
    if (There == Never)
      continue;
    bool IsShared = Conds.both(Other.Active, E.Active) != Never;
    if (!IsLater && (IsShared || !areAlternatives(E, Other))) {
      // They may have been sent there by another test, or have returned since.
      if (!IsShared && IsLike && !obstacleBetween(E, Other))
        return Verdict::open(Doubt::ThreadsMayMeetElsewhere);
      MayBeHeldUp |= !IsShared && IsLike && isBlockBarrier(E);
      continue;
    }
    if (!IsShared && IsLike && !obstacleBetween(E, Other))
      return Verdict::open(Doubt::ThreadsMayMeetElsewhere);
    if (IsShared || Other.waits())
      Live = Conds.either(Live, There);
    if (!IsShared && IsLike && isBlockBarrier(E)) {
      AtOtherBarrier = Conds.either(AtOtherBarrier, There);
      OtherBarrier = OtherBarrier ? OtherBarrier : &Other;
    }
    if (IsShared && Live == Absent)
      break;
  }
  if (Live == Never)
    return MayBeHeldUp ? Verdict::open(Doubt::ThreadsMayMeetElsewhere)
                       : Verdict::holds();

  return overOutcomes(E.Active, Live, [&](const Arrivals &A, Cond Missing) {
    ThreadSet Sure = Conds.certain(Missing);
    if (!A.always([&](const ThreadSet &Threads) {
          return Threads.roundedUpTo(Unit).intersects(Sure);
        }))
      return Verdict::open();
    Sure = Sure & A.example().roundedUpTo(Unit);
    ThreadSet Elsewhere = Sure & Conds.possible(AtOtherBarrier);
    if (!Elsewhere.empty())
      return Verdict::broken(
          {*obstacleBetween(E, *OtherBarrier), A.example(), Elsewhere},
          OtherBarrier->Site);
    return Verdict::broken({FaultKind::PartialBarrier, A.example(), Sure});
  });
}

Verdict Judge::judgePresence(const Event &E, unsigned Unit) {
  Cond Accounted = Conds.either(E.Active, E.Exited);
  if (Accounted == Always)
    return Verdict::holds();
  return overOutcomes(E.Active, Accounted, [&](const Arrivals &A, Cond Here) {
    ThreadSet Doubtful =
        (A.May.roundedUpTo(Unit) & Conds.everyone()) - Conds.certain(Here);
    if (!Doubtful.isSubsetOf(Conds.possible(Here)))
      return Verdict::broken({FaultKind::PartialBarrier});
    bool ComeTogether =
        Doubtful.isSubsetOf(A.May) &&
        dissenters(A.May & Doubtful.roundedUpTo(Unit), A.Classes, Unit).empty();
    return ComeTogether ? Verdict::holds() : Verdict::open();
  });
}

Verdict Judge::judgeAttendance(const Event &E, unsigned Unit) {
  Verdict Result = judgePresence(E, Unit);
  return Result.isFaulty() ? judgeAbsence(E, Unit) : Result;
}

Verdict Judge::judgeBarrierOperands(const Event &E) {
  const BarrierUse &Barrier = *E.as<BarrierUse>();
  const Term *Number = T.within(Barrier.Number.T, E.Active);
  Cond TooHigh =
      Conds.both(E.Active, T.compare(Relation::GE, Number,
                                     T.constant(BarriersInBlock), Word));
  if (TooHigh != Never)
    return overOutcomes(E.Active, TooHigh, [&](const Arrivals &A, Cond) {
      const auto *Numbers = dyn_cast<Known>(Number);
      const ThreadSet &Beyond = Conds.possible(TooHigh);
      if (!Numbers ||
          !A.always([&](const ThreadSet &S) { return S.intersects(Beyond); }))
        return Verdict::open(Doubt::BarrierOperandsUnknown);
      ThreadSet Offenders = A.example() & Beyond;
      return Verdict::broken({FaultKind::BarrierNumber, A.example(), Offenders,
                              BarriersInBlock,
                              uint64_t((*Numbers)[Offenders.first()])});
    });

  Verdict Numbers = judgeAgreement(E, Barrier.Number,
                                   isBlockBarrier(E) ? MaxThreads : WarpSize,
                                   FaultKind::BarrierNumbersDiffer);
  return Numbers.isProved() ? judgeAgreement(E, Barrier.Count, WarpSize,
                                             FaultKind::OperandDiffers)
                            : Numbers;
}

} // namespace cuda_warp

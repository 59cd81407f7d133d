// The contract of the instructions that take a member mask.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

static ThreadSet lanesNamedBy(const ThreadSet &Callers, const Known &Mask) {
  ThreadSet Named;
  for (unsigned Warp = 0; Warp < MaxWarps; ++Warp) {
    uint32_t Lanes = 0;
    for (uint32_t Left = Callers.lanesOf(Warp); Left;
         Left = Mask.isConstant() ? 0 : Left & (Left - 1))
      Lanes |= Mask[Warp * WarpSize + std::countr_zero(Left)];
    if (Lanes)
      Named |= ThreadSet::ofWarp(Warp, Lanes);
  }
  return Named;
}

/// Whether each lane of \p Doubtful arrives whenever a lane that names it does.
static bool arriveWithCallers(const Arrivals &A, const ThreadSet &Doubtful,
                              const Known &Mask) {
  if (!Doubtful.isSubsetOf(A.May))
    return false;
  for (unsigned Caller : A.May & Doubtful.roundedUpTo(WarpSize)) {
    unsigned Warp = Caller / WarpSize;
    for (uint32_t Left = Mask[Caller] & Doubtful.lanesOf(Warp); Left;
         Left &= Left - 1)
      if ((*A.Classes)[Warp * WarpSize + std::countr_zero(Left)] !=
          (*A.Classes)[Caller])
        return false;
  }
  return true;
}

/// Since sm_70, lanes may meet at different instructions of one kind.
ThreadSet Judge::lanesAtPartners(const Event &E) {
  ThreadSet Lanes;
  for (const Event &Other : Events)
    if (Other.Op == E.Op && Other.Active != E.Active)
      Lanes |= Conds.possible(Other.Active) -
               Conds.possible(Conds.both(Other.Active, E.Active))
                   .roundedUpTo(WarpSize);
  return Lanes;
}

Verdict Judge::judgeKnownMask(const Event &E, Cond Callers, const Known &Mask) {
  ThreadSet Outside;
  if (Mask.Min != UINT32_MAX)
    for (unsigned Thread : Conds.possible(Callers))
      if (!(Mask[Thread] >> Thread % WarpSize & 1))
        Outside.insert(Thread);
  auto Broken = [&](FaultKind Kind, const ThreadSet &Threads,
                    const ThreadSet &Offenders) {
    unsigned Caller = Kind == FaultKind::CallerOutsideMask
                          ? Offenders.first()
                          : (Threads & Offenders.roundedUpTo(WarpSize)).first();
    return Verdict::broken({Kind, Threads, Offenders, uint32_t(Mask[Caller])});
  };

  std::optional<ThreadSet> AtPartners;
  Cond Accounted = Conds.either(E.Active, E.Exited);
  return overOutcomes(Callers, Accounted, [&](const Arrivals &A, Cond Here) {
    if (A.May.intersects(Outside))
      return A.always([&](const ThreadSet &S) { return S.intersects(Outside); })
                 ? Broken(FaultKind::CallerOutsideMask, A.example(),
                          A.example() & Outside)
                 : Verdict::open();

    ThreadSet Doubtful =
        (lanesNamedBy(A.May, Mask) & Conds.everyone()) - Conds.certain(Here);
    if (Doubtful.empty())
      return Verdict::holds();
    // Lanes with nothing left to do exit, which lets a plain wait end.
    ThreadSet Leaving = E.Op->Does == Role::SyncWarp
                            ? Conds.everyone()
                            : Conds.possible(E.Returned);
    Doubtful = Doubtful - (Leaving - Conds.possible(Here) - threadsAfter(E));
    if (arriveWithCallers(A, Doubtful, Mask))
      return Verdict::holds();

    ThreadSet Absent = Doubtful - Conds.possible(Here);
    auto NamesAbsent = [&](const ThreadSet &Threads) {
      return lanesNamedBy(Threads, Mask).intersects(Absent);
    };
    if (!A.always(NamesAbsent))
      return Verdict::open();
    if (!AtPartners)
      AtPartners = lanesAtPartners(E);
    Absent = Absent - *AtPartners;
    if (!A.always(NamesAbsent))
      return Verdict::open(
          "the other lanes may meet it at another instruction");
    return Broken(FaultKind::MaskedLanesAbsent, A.example(),
                  lanesNamedBy(A.example(), Mask) & Absent);
  });
}

Verdict Judge::judgeMask(const Event &E) {
  const Term *Mask = M.T.within(E.Operands[0].T, E.Active);
  Choice::Arm Only{Always, Mask};
  const auto *Options = dyn_cast<Choice>(Mask);
  Verdict Result;
  for (auto [When, Value] : Options ? Options->Arms : ArrayRef(Only)) {
    Cond Callers = Conds.both(E.Active, When);
    Verdict Own = Verdict::open("the mask is a run-time value");
    if (const auto *Lanes = dyn_cast<Known>(Value)) {
      Own = judgeKnownMask(E, Callers, *Lanes);
    } else if (const auto *Ballot = dyn_cast<Opaque>(Value);
               Ballot && Conds.without(Callers, Ballot->Members) == Never) {
      // Of the lanes that the mask may name, all of a warp come or none does.
      Partition Coming = M.T.classesOf(
          Conds.simplify(Conds.either(Callers, E.Exited), Ballot->Members));
      const ThreadSet &Members = Conds.possible(Ballot->Members);
      if (all_of(seq(MaxWarps), [&](unsigned Warp) {
            return agree(Members & ThreadSet::ofWarp(Warp), Coming);
          }))
        Own = Verdict::holds();
    }
    if (Result.Status == SiteStatus::Unreached ||
        Own.Status == SiteStatus::Undecided)
      Result = Own;
    else if (Own.Status != Result.Status && Own.Status != SiteStatus::Unreached)
      return Verdict::open("the mask is a run-time value");
  }
  return Result;
}

/// Reading an absent lane is the shuffle's fault, once the value is used.
void Judge::judgeUndefinedUse(const Event &E) {
  const UndefinedLanes &Undefined = *E.Operands[0].Undefined;
  auto *Shuffle = Sites.find(Undefined.Shuffle);
  if (Shuffle == Sites.end() || Shuffle->second.isFaulty())
    return;
  Verdict Use = overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (!A.May.intersects(Undefined.Threads))
      return Verdict::holds();
    if (!A.always([&](const ThreadSet &Threads) {
          return Threads.intersects(Undefined.Threads);
        }))
      return Verdict::open();
    return Verdict::broken({FaultKind::AbsentLaneRead, Shuffle->second.Threads,
                            A.example() & Undefined.Threads},
                           E.Site);
  });
  // A ladder under a ballot's mask is NVIDIA's own idiom for a ragged warp.
  bool IsUnderBallot = Shuffle->second.Worst->Operands[0].From & Exchanged;
  if (Use.Status == SiteStatus::Undecided || (Use.isFaulty() && IsUnderBallot))
    Use = Verdict::open("a value from an absent lane may be used");
  worsen(Undefined.Shuffle, *Shuffle->second.Worst, Use);
}

std::optional<Fault> Judge::misreadSourceLane(const Event &Shuffle) {
  if (Shuffle.Op->Does != Role::Shuffle || Shuffle.Operands.size() < 2)
    return std::nullopt;
  const Value &Source = Shuffle.Operands[1];
  if (!Source.AsWritten || !(Source.From & LaneOfX))
    return std::nullopt;
  ThreadSet Astray = Conds.possible(
      M.T.compare(Relation::NE, Source.T, Source.AsWritten, Word));
  Verdict Result =
      overOutcomes(Shuffle.Active, Never, [&](const Arrivals &A, Cond) {
        return A.always(
                   [&](const ThreadSet &S) { return S.intersects(Astray); })
                   ? Verdict::broken({FaultKind::SourceLaneFromX, A.example(),
                                      A.example() & Astray})
                   : Verdict::open();
      });
  return Result.isFaulty() ? std::optional(Result.What) : std::nullopt;
}

} // namespace cuda_warp

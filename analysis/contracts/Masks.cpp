// The contract of the instructions that take a member mask.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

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

/// Those of \p Callers that another one names, but that give a different mask.
static ThreadSet lanesWithOtherMask(const ThreadSet &Callers,
                                    const Known &Mask) {
  ThreadSet Found;
  if (!Mask.isConstant())
    for (unsigned Caller : Callers)
      for (uint32_t Left = Mask[Caller] & Callers.lanesOf(Caller / WarpSize);
           Left; Left &= Left - 1)
        if (unsigned Named = (Caller & -WarpSize) + std::countr_zero(Left);
            Mask[Named] != Mask[Caller])
          Found.insert(Named);
  return Found;
}

/// A lane with another mask is as good as absent for those that name it.
Verdict Judge::judgeDifferingMasks(const Event &E, const Arrivals &A,
                                   const Known &Mask) {
  auto Awaited = [&](const ThreadSet &Callers) {
    ThreadSet Found = lanesWithOtherMask(Callers, Mask);
    return E.Op->Does == Action::SyncWarp ? Found & threadsAfter(E) : Found;
  };
  if (Awaited(A.May).empty())
    return Verdict::holds();
  if (!A.always([&](const ThreadSet &S) { return !Awaited(S).empty(); }))
    return Verdict::open();
  ThreadSet Callers = A.example(), Others = Awaited(Callers);
  if (Others.intersects(lanesAtPartners(E)))
    return Verdict::open(Doubt::LanesMayMeetElsewhere);
  unsigned Named = Others.first(), Waiting = Named;
  for (unsigned Caller : Callers &ThreadSet::ofWarp(Named / WarpSize))
    if (Mask[Caller] != Mask[Named] && Mask[Caller] >> Named % WarpSize & 1)
      Waiting = Caller;
  return Verdict::broken({FaultKind::MasksDiffer, Callers, Others,
                          uint32_t(Mask[Waiting]), uint32_t(Mask[Named])});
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
  auto JudgeAbsent = [&](const Arrivals &A, Cond Here) {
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
    ThreadSet Leaving = E.Op->Does == Action::SyncWarp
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
      return Verdict::open(Doubt::LanesMayMeetElsewhere);
    return Broken(FaultKind::MaskedLanesAbsent, A.example(),
                  lanesNamedBy(A.example(), Mask) & Absent);
  };
  return overOutcomes(Callers, Conds.either(Callers, E.Exited),
                      [&](const Arrivals &A, Cond Here) {
                        Verdict Absent = JudgeAbsent(A, Here);
                        if (Absent.isFaulty())
                          return Absent;
                        Verdict Differing = judgeDifferingMasks(E, A, Mask);
                        return Differing.isWorseThan(Absent) ? Differing
                                                             : Absent;
                      });
}

Verdict Judge::judgeMask(const Event &E, Cond Present) {
  const Term *Mask = T.within(E.as<WarpExchange>()->Mask.T, Present);
  Choice::Arm Only{Always, Mask};
  const auto *Options = dyn_cast<Choice>(Mask);
  Verdict Result;
  for (auto [When, Value] : Options ? Options->Arms : ArrayRef(Only)) {
    Cond Callers = Conds.both(Present, When);
    Verdict Own = Verdict::open(Doubt::MaskUnknown);
    if (const auto *Lanes = dyn_cast<Known>(Value)) {
      Own = judgeKnownMask(E, Callers, *Lanes);
    } else if (const auto *Ballot = dyn_cast<Opaque>(Value);
               Ballot && Conds.without(Callers, Ballot->Members) == Never) {
      // Of the lanes that the mask may name, all of a warp come or none does.
      Partition Coming = T.classesOf(
          Conds.simplify(Conds.either(Callers, E.Exited), Ballot->Members));
      if (dissenters(Conds.possible(Ballot->Members), Coming, WarpSize).empty())
        Own = Verdict::holds();
    }
    if (Result.Status == SiteStatus::Unreached ||
        Own.Status == SiteStatus::Undecided)
      Result = Own;
    else if (Own.Status != Result.Status && Own.Status != SiteStatus::Unreached)
      return Verdict::open(Doubt::MaskUnknown);
  }
  return Result;
}

/// Reading an absent lane is the shuffle's fault, once the value is used.
void Judge::judgeUndefinedUse(const Event &E) {
  const UndefinedLanes &Undefined = *E.as<UndefinedUse>()->Lanes;
  auto *Site = Sites.find(Undefined.Shuffle.as<CallPath>());
  if (Site == Sites.end() || Site->second.isFaulty())
    return;
  const Event &Shuffle = *Site->second.Worst;
  Verdict Use = overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (!A.May.intersects(Undefined.May))
      return Verdict::holds();
    if (!A.always([&](const ThreadSet &Threads) {
          return Threads.intersects(Undefined.Must);
        }))
      return Verdict::open();
    return Verdict::broken({FaultKind::AbsentLaneRead, Site->second.Threads,
                            A.example() & Undefined.Must},
                           E.Site);
  });
  // A mask from a vote shows that the author has thought of the missing lanes.
  // Lanes that have returned may have met the shuffle before they did.
  bool MayBeMeant =
      Shuffle.as<WarpExchange>()->Mask.From & Exchanged ||
      Conds.possible(Shuffle.Returned).intersects(lanesAtPartners(Shuffle));
  if (Use.Status == SiteStatus::Undecided || (Use.isFaulty() && MayBeMeant))
    Use = Verdict::open(Doubt::AbsentLaneMayBeRead);
  worsen(Shuffle, Use);
}

} // namespace cuda_warp

// Sends each execution to its judge, and gathers the verdicts by site.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

ThreadSet firstCollision(const ThreadSet &Threads, Partition Classes) {
  ThreadSet Seen, Colliding;
  for (unsigned Thread : Threads) {
    unsigned Class = (*Classes)[Thread];
    if (!Seen.contains(Class)) {
      Seen.insert(Class);
      continue;
    }
    for (unsigned Member : Threads)
      if ((*Classes)[Member] == Class)
        Colliding.insert(Member);
    break;
  }
  return Colliding;
}

ThreadSet firstOfEachClass(const ThreadSet &Threads, Partition Classes) {
  ThreadSet Seen, Firsts;
  for (unsigned Thread : Threads) {
    if (!Seen.contains((*Classes)[Thread]))
      Firsts.insert(Thread);
    Seen.insert((*Classes)[Thread]);
  }
  return Firsts;
}

bool agree(const ThreadSet &Threads, Partition Classes) {
  if (!Classes->isConstant())
    for (unsigned Thread : Threads)
      if ((*Classes)[Thread] != (*Classes)[Threads.first()])
        return false;
  return true;
}

Verdict Judge::overOutcomes(Cond Threads, Cond Others, OutcomeJudge JudgeOne) {
  Verdict First;
  for (auto [Arriving, Other] : Ways.of(Threads, Others)) {
    Arrivals Who = Ways.arrivalsOf(Arriving);
    Verdict One = JudgeOne(Who, Other);
    One.What.MoreMayArrive = One.What.Threads != Who.May;
    if (First.Status == SiteStatus::Unreached)
      First = One;
    if (One.Status == First.Status && One.Status != SiteStatus::Undecided)
      continue;
    Verdict Open = One.Status == SiteStatus::Undecided ? One : Verdict::open();
    // An unknown that the whole block shares cannot be why threads differ.
    for (unsigned Question : Conds.partsOf(Threads).Questions)
      if (const Unknown &Asked = Conds.unknown(Question);
          Asked.Kind != Unknown::Uniform || One.Status != SiteStatus::Undecided)
        Open.Why = std::max(Open.Why, Asked.Why);
    return Open;
  }
  return First;
}

const ThreadSet &Judge::threadsAfter(const Event &E) {
  if (After.empty()) {
    After.resize(Events.size());
    for (size_t Index = Events.size() - 1; Index > 0; --Index)
      After[Index - 1] = After[Index] | Conds.possible(Events[Index].Active);
  }
  return After[indexOf(E)];
}

/// For the contracts that ask only who is here, so that one verdict serves all
/// like executions.
Verdict Judge::judgeByThreads(const Event &E) {
  Contract Rule = E.Op->Rule;
  std::tuple Key{E.Op, E.Active, E.Exited,
                 Rule == Contract::MaskedLanes ? E.Operands[0].T : nullptr};
  if (auto It = Settled.find(Key); It != Settled.end())
    return It->second;
  Verdict Result =
      Rule == Contract::MaskedLanes    ? judgeMask(E)
      : Rule == Contract::BlockBarrier ? judgeAttendance(E, MaxThreads)
      : Rule == Contract::NamedBarrier ? judgeAttendance(E, WarpSize)
                                       : judgeWholeUnits(E);
  // A fault also depends on what the absent threads do next.
  if (!Result.isFaulty())
    Settled[Key] = Result;
  return Result;
}

Verdict Judge::judge(const Event &E) {
  switch (E.Op->Rule) {
  case Contract::OneThread:
  case Contract::OncePerObject:
    return judgeRepeats(E);
  case Contract::DeclaredBlock:
    return judgeDeclaredBlock(E);
  case Contract::OneValuePerSlot:
    return judgeSlots(E);
  case Contract::Arrival:
    // Any threads may arrive. Their sum is judged for each barrier.
    return Verdict::holds();
  default:
    return judgeByThreads(E);
  }
}

void Judge::worsen(const CallPath *Site, const Event &E, const Verdict &New) {
  SiteVerdict &Old = Sites[Site];
  if (Old.Worst &&
      std::pair(New.Status, New.Why) <= std::pair(Old.Status, Old.Why))
    return;
  static_cast<Verdict &>(Old) = New;
  Old.Worst = &E;
}

void Judge::noteExecution(const Event &E) {
  auto [Picture, IsNew] = Pictures.try_emplace(E.Active);
  if (IsNew)
    Picture->second = Ways.picture(E.Active);
  const ThreadSet &Threads = Picture->second;

  SiteVerdict &Site = Sites[E.Site];
  Site.ThreadsAreExact &= (Site.Threads.empty() || Site.Threads == Threads) &&
                          Ways.onlySet(E.Active).has_value();
  Site.Threads |= Threads;
  if (E.Op->Rule == Contract::OncePerObject && !E.Operands.empty())
    Site.Objects +=
        firstOfEachClass(Threads, M.T.classesOf(E.Operands[0].T)).size();
}

SiteVerdicts Judge::run() {
  for (const Event &E : Events) {
    if (E.Op->Rule == Contract::None || Ways.of(E.Active).empty())
      continue;
    noteExecution(E);
    if (!Sites[E.Site].isFaulty())
      worsen(E.Site, E, judge(E));
  }
  for (const Event &E : Events)
    if (E.Op == &UndefinedUse)
      judgeUndefinedUse(E);
  judgeAllocators();
  judgeNamedBarriers();
  judgeMbarriers();
  return std::move(Sites);
}

} // namespace cuda_warp

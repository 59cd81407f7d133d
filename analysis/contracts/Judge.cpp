// Sends each execution to its judge, and gathers the verdicts by site.

#include "analysis/contracts/Judge.h"
#include "analysis/contracts/Counting.h"

using namespace llvm;

namespace cuda_warp {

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
    for (unsigned Asked : Conds.partsOf(Threads).Questions)
      if (const Question &Entry = Conds.question(Asked);
          Entry.Kind != Question::Uniform ||
          One.Status != SiteStatus::Undecided)
        Open.Why.Cause = dominant(Open.Why.Cause, Entry.Why);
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
  const auto *Exchange = E.as<WarpExchange>();
  const auto *Together = E.as<Collective>();
  std::tuple Key{E.Op, E.Active, E.Exited,
                 Exchange   ? Exchange->Mask.T
                 : Together ? Together->Count.T
                            : nullptr};
  if (auto It = Settled.find(Key); It != Settled.end())
    return It->second;
  Verdict Result =
      Exchange ? judgeMask(E, E.Active)
      : Together
          ? judgeWholeUnits(E)
          : judgeAttendance(E, E.Op->Rule == Contract::BlockBarrier ? MaxThreads
                                                                    : WarpSize);
  // A fault also depends on what the absent threads do next.
  if (!Result.isFaulty())
    Settled[Key] = Result;
  return Result;
}

static Verdict worseOf(const Verdict &A, const Verdict &B) {
  return B.isWorseThan(A) ? B : A;
}

Verdict Judge::judge(const Event &E) {
  switch (E.Op->Rule) {
  case Contract::OneThread:
  case Contract::OncePerObject:
    return judgeRepeats(E);
  case Contract::OneWarp:
  case Contract::WholeWarps:
  case Contract::WholeWarpgroups:
  case Contract::WholeTiles:
    return worseOf(judgeByThreads(E),
                   judgeAgreement(E, E.as<Collective>()->SameInWarp, WarpSize,
                                  FaultKind::OperandDiffers));
  case Contract::MaskedLanes: {
    Verdict Alone = judgeByThreads(E);
    return !Alone.isProved() && isMetByPartners(E) ? Verdict::holds() : Alone;
  }
  case Contract::BlockBarrier:
  case Contract::NamedBarrier:
    return worseOf(judgeByThreads(E), judgeBarrierOperands(E));
  case Contract::ClusterBarrier:
    return judgeClusterBarrier(E);
  case Contract::DeclaredBlock:
    return judgeDeclaredBlock(E);
  case Contract::OneValuePerSlot:
    return judgeSlots(E);
  // Any threads may arrive. Their sum is judged for each barrier.
  case Contract::Arrival:
  case Contract::None:
    break;
  }
  return Verdict::holds();
}

void Judge::worsen(const Event &E, const Verdict &Found) {
  auto *Site = Sites.find(E.Site);
  if (Site == Sites.end())
    return;
  Verdict New =
      Found.isFaulty() && T.whyUnknown(E.Active) == Imprecision::ActiveMask
          ? Verdict::open(Doubt::Threads, Imprecision::ActiveMask)
          : Found;
  SiteVerdict &Old = Site->second;
  if (Old.Worst && !New.isWorseThan(Old))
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
  if (E.Op->Rule == Contract::OncePerObject)
    for (const Value &Object : E.subjects())
      Site.Objects += firstOfEachClass(Threads, T.classesOf(Object.T)).size();
}

SiteVerdicts Judge::run() {
  for (const Event &E : Events) {
    if (E.Op->Rule == Contract::None || Ways.of(E.Active).empty())
      continue;
    noteExecution(E);
    if (!Sites[E.Site].isFaulty())
      worsen(E, judge(E));
  }
  for (const Event &E : Events)
    if (E.as<UndefinedUse>())
      judgeUndefinedUse(E);
  judgeKeptWarps();
  judgeClusterRounds();
  auto Report = [&](const Event &E, const Verdict &Found) { worsen(E, Found); };
  Rehearsal Play(Log, Conds);
  Counting Given{T, Conds, Ways, Log, Play, Report};
  for (const auto &Sums :
       {countAtNamedBarriers(Given), countAtMbarriers(Given)})
    Sums->conclude();
  return std::move(Sites);
}

} // namespace cuda_warp

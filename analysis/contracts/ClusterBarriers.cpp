// The barrier of a cluster, as far as one block can tell: every thread that has
// not exited arrives, at any instruction, and then may wait.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

/// Threads that skip an arrival hold the barrier up until they exit. They never
/// do if they wait at it, or for threads that do.
Verdict Judge::judgeClusterAbsence(const Event &E) {
  Cond Absent = Conds.negate(Conds.either(E.Active, E.Exited));
  Cond Waiting = Never, Stuck = Never;
  bool AreBusy = false;
  for (const Event &Other : Events) {
    Cond There = Conds.both(Other.Active, Absent);
    Cond Own = Conds.both(Other.Active, E.Active);
    if (&Other <= &E && Own != Never)
      continue;
    if (There != Never && Other.Op == E.Op)
      return Verdict::open(Doubt::ThreadsMayMeetElsewhere);
    AreBusy |= There != Never && Other.waits();
    if (&Other < &E)
      continue;
    bool NeedsWaiters = Other.Op->Rule == Contract::BlockBarrier &&
                        Own == E.Active && Waiting == E.Active;
    if (There != Never &&
        (Other.Op->Does == Action::WaitInCluster || NeedsWaiters)) {
      Stuck = There;
      break;
    }
    if (Other.Op->Does == Action::WaitInCluster)
      Waiting = Conds.either(Waiting, Own);
  }
  if (Stuck == Never)
    return AreBusy ? Verdict::open(Doubt::ClusterRoundsUnknown)
                   : Verdict::holds();
  return overOutcomes(E.Active, Stuck, [&](const Arrivals &A, Cond Missing) {
    ThreadSet Sure = Conds.certain(Missing);
    return Sure.empty() || !Log.showsAllArrivals()
               ? Verdict::open()
               : Verdict::broken(
                     {FaultKind::PartialBarrier, A.example(), Sure});
  });
}

Verdict Judge::judgeClusterBarrier(const Event &E) {
  bool IsAligned = E.as<ClusterBarrierUse>()->IsAligned;
  Verdict InWarps = judgeAttendance(E, WarpSize);
  if (InWarps.isFaulty() && IsAligned)
    return InWarps;
  Verdict InBlock = Verdict::holds();
  if (E.Op->Does == Action::ArriveInCluster)
    InBlock = judgePresence(E, MaxThreads);
  if (InBlock.isFaulty())
    InBlock = judgeClusterAbsence(E);
  if (!InBlock.isProved())
    return InBlock;
  if (!InWarps.isProved())
    return InWarps.isFaulty() ? Verdict::open(Doubt::ClusterRoundsUnknown)
                              : InWarps;
  // What is the same in this block may differ in the next.
  bool IsUnconditional =
      !E.Loop && Conds.isKnown(Conds.either(E.Active, E.Exited));
  return IsUnconditional || E.Op->Does == Action::WaitInCluster
             ? Verdict::holds()
             : Verdict::open(Doubt::OtherBlocksUnknown);
}

/// Each thread's arrivals and waits have to alternate.
void Judge::judgeClusterRounds() {
  Cond Arrived = Never;
  bool AnyArrives = any_of(Events, [](const Event &E) {
    return E.Op->Does == Action::ArriveInCluster;
  });
  for (const Event &E : Events) {
    if (!E.as<ClusterBarrierUse>())
      continue;
    bool Arrives = E.Op->Does == Action::ArriveInCluster;
    if (!AnyArrives && Log.showsAllArrivals())
      worsen(E, Verdict::broken(
                    {FaultKind::WaitWithoutArrival, Conds.possible(E.Active)}));
    else if (Conds.both(E.Active, Arrives ? Arrived : Conds.negate(Arrived)) !=
             Never)
      worsen(E, Verdict::open(Doubt::ClusterRoundsUnknown));
    Arrived = Conds.select(E.Active, Arrives ? Always : Never, Arrived);
  }
}

} // namespace cuda_warp

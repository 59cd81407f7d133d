// Holds each execution in a trace against its instruction's contract.
//
// An execution is faulty only if every outcome of the unknowns in which some
// thread arrives breaks the contract, and proved only if none does.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_JUDGE_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_JUDGE_H

#include "analysis/contracts/Verdict.h"
#include "analysis/domain/Classes.h"
#include "analysis/domain/Outcomes.h"
#include "analysis/trace/Trace.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_warp {

struct Verdict {
  SiteStatus Status = SiteStatus::Unreached;
  Fault What;
  /// The other site that the fault involves.
  const CallPath *Related = nullptr;
  Doubt Why;

  static Verdict holds() { return {SiteStatus::Proved}; }
  static Verdict broken(const Fault &What, const CallPath *Related = nullptr) {
    return {SiteStatus::Faulty, What, Related};
  }
  static Verdict open(Doubt::Form Kind = Doubt::Threads,
                      Imprecision Cause = Imprecision::RunTimeValue) {
    return {SiteStatus::Undecided, {}, nullptr, {Kind, Cause}};
  }
  bool isProved() const { return Status == SiteStatus::Proved; }
  bool isFaulty() const { return Status == SiteStatus::Faulty; }
  bool isWorseThan(const Verdict &Other) const {
    return std::pair(severityOf(Status), rankOf(Why.Cause)) >
           std::pair(severityOf(Other.Status), rankOf(Other.Why.Cause));
  }
};

/// The worst verdict over a site's executions.
struct SiteVerdict : Verdict {
  /// The first execution with that verdict.
  const Event *Worst = nullptr;
  ThreadSet Threads;
  bool ThreadsAreExact = true;
  /// How many objects a once-per-object site acts on, over all executions.
  unsigned Objects = 0;
};
using SiteVerdicts = llvm::MapVector<const CallPath *, SiteVerdict>;

class Judge {
public:
  Judge(Terms &T, const Trace &Log)
      : T(T), Conds(T.Conds), Log(Log), Events(Log.Events), Ways(T) {}

  SiteVerdicts run();

  using OutcomeJudge =
      llvm::function_ref<Verdict(const Arrivals &, Cond Other)>;
  /// Asks \p JudgeOne about each outcome of \p Threads and \p Others.
  Verdict overOutcomes(Cond Threads, Cond Others, OutcomeJudge JudgeOne);

private:
  // Judge.cpp
  Verdict judge(const Event &E);
  Verdict judgeByThreads(const Event &E);
  void noteExecution(const Event &E);
  void worsen(const Event &E, const Verdict &New);
  size_t indexOf(const Event &E) const { return &E - Events.data(); }
  /// The threads that get to any statement after \p E.
  const ThreadSet &threadsAfter(const Event &E);

  // Participants.cpp
  Verdict judgeWholeUnits(const Event &E);
  bool meetsApart(const Event &E);
  void judgeKeptWarps();

  // Operands.cpp
  /// Whether the threads of each run of \p Unit give the same \p Operand.
  Verdict judgeAgreement(const Event &E, const Value &Operand, unsigned Unit,
                         FaultKind Kind);
  Verdict judgeRepeats(const Event &E);
  SiteStatus judgeRepeatedCommit(const MbarrierArrival &Commit,
                                 unsigned Callers);

  // Masks.cpp
  /// As if \p Present were the threads that execute \p E.
  Verdict judgeMask(const Event &E, Cond Present);
  Verdict judgeKnownMask(const Event &E, Cond Callers, const Known &Mask);
  Verdict judgeDifferingMasks(const Event &E, const Arrivals &A,
                              const Known &Mask);
  void judgeUndefinedUse(const Event &E);

  // Partners.cpp
  /// Since sm_70, lanes may meet at different instructions of one kind. These
  /// are the lanes that may meet \p E so, and whether all are sure to.
  ThreadSet lanesAtPartners(const Event &E);
  bool isMetByPartners(const Event &E);

  // Barriers.cpp
  Verdict judgeBarrierOperands(const Event &E);
  /// \p Unit is the run of threads that has to come together. The first finds
  /// a fault wherever a thread is missing; the second asks what it does
  /// instead.
  Verdict judgePresence(const Event &E, unsigned Unit);
  Verdict judgeAttendance(const Event &E, unsigned Unit);
  Verdict judgeAbsence(const Event &E, unsigned Unit);

  // ClusterBarriers.cpp
  Verdict judgeClusterBarrier(const Event &E);
  Verdict judgeClusterAbsence(const Event &E);
  void judgeClusterRounds();

  // SharedState.cpp
  Verdict judgeSlots(const Event &E);
  Verdict judgeDeclaredBlock(const Event &E);

  Terms &T;
  Conditions &Conds;
  const Trace &Log;
  llvm::ArrayRef<Event> Events;
  Outcomes Ways;
  SiteVerdicts Sites;
  std::map<std::tuple<const Operation *, Cond, Cond, const Term *>, Verdict>
      Settled;
  llvm::DenseMap<Cond, ThreadSet> Pictures;
  llvm::DenseMap<Cond, bool> IsAlone;
  std::vector<ThreadSet> After;
  std::optional<llvm::DenseSet<const Event *>> MetByPartners;
  /// One event for each set of threads, operation, mode and mask.
  std::vector<const Event *> DistinctExchanges;
};

} // namespace cuda_warp

#endif

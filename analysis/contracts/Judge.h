// Holds each execution in a trace against its instruction's contract.
//
// An execution is faulty only if every outcome of the unknowns in which some
// thread arrives breaks the contract, and proved only if none does.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_JUDGE_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_JUDGE_H

#include "analysis/contracts/Outcomes.h"
#include "analysis/interp/Machine.h"

namespace cuda_warp {

struct Verdict {
  SiteStatus Status = SiteStatus::Unreached;
  Fault What;
  /// The other site that the fault involves.
  const CallPath *Related = nullptr;
  /// Why it is undecided. Reason, where it is set, says more than Why.
  Ignorance Why = Ignorance::RunTimeValue;
  llvm::StringRef Reason;

  static Verdict holds() { return {SiteStatus::Proved}; }
  static Verdict broken(const Fault &What, const CallPath *Related = nullptr) {
    return {SiteStatus::Faulty, What, Related};
  }
  static Verdict open(Ignorance Why = Ignorance::RunTimeValue) {
    return {SiteStatus::Undecided, {}, nullptr, Why};
  }
  static Verdict open(llvm::StringRef Reason) {
    return {SiteStatus::Undecided, {}, nullptr, {}, Reason};
  }
  bool isFaulty() const { return Status == SiteStatus::Faulty; }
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
  explicit Judge(Machine &M)
      : M(M), Conds(M.Conds), Events(M.Log.Events), Ways(M.T) {}

  SiteVerdicts run();
  /// For a run that reads threadIdx.x as the linear id: the fault of a shuffle
  /// whose source lane that reading changes.
  std::optional<Fault> misreadSourceLane(const Event &Shuffle);

private:
  using OutcomeJudge =
      llvm::function_ref<Verdict(const Arrivals &, Cond Other)>;

  // Judge.cpp
  Verdict judge(const Event &E);
  Verdict judgeByThreads(const Event &E);
  /// Asks \p JudgeOne about each outcome of \p Threads and \p Others.
  Verdict overOutcomes(Cond Threads, Cond Others, OutcomeJudge JudgeOne);
  void noteExecution(const Event &E);
  void worsen(const CallPath *Site, const Event &E, const Verdict &New);
  size_t indexOf(const Event &E) const { return &E - Events.data(); }
  /// The threads that get to any statement after \p E.
  const ThreadSet &threadsAfter(const Event &E);

  // Participants.cpp
  Verdict judgeWholeUnits(const Event &E);
  Verdict judgeRepeats(const Event &E);
  SiteStatus judgeRepeatedCommit(const Event &Commit, unsigned Callers);
  void judgeAllocators();

  // Masks.cpp
  Verdict judgeMask(const Event &E);
  Verdict judgeKnownMask(const Event &E, Cond Callers, const Known &Mask);
  ThreadSet lanesAtPartners(const Event &E);
  void judgeUndefinedUse(const Event &E);

  // Barriers.cpp
  /// \p Unit is the run of threads that has to come together.
  Verdict judgeAttendance(const Event &E, unsigned Unit);
  Verdict judgeAbsence(const Event &E, unsigned Unit);
  void judgeNamedBarriers();

  // Mbarriers.cpp
  void judgeMbarriers();

  // SharedState.cpp
  Verdict judgeSlots(const Event &E);
  Verdict judgeDeclaredBlock(const Event &E);

  Machine &M;
  Conditions &Conds;
  llvm::ArrayRef<Event> Events;
  Outcomes Ways;
  SiteVerdicts Sites;
  std::map<std::tuple<const Operation *, Cond, Cond, const Term *>, Verdict>
      Settled;
  llvm::DenseMap<Cond, ThreadSet> Pictures;
  llvm::DenseMap<Cond, bool> IsAlone;
  std::vector<ThreadSet> After;
};

/// Whether two of \p Threads are in one class. Returns that class's threads.
ThreadSet firstCollision(const ThreadSet &Threads, Partition Classes);
/// One thread for each class that \p Threads has a member of.
ThreadSet firstOfEachClass(const ThreadSet &Threads, Partition Classes);
/// Whether all of \p Threads are in one class.
bool agree(const ThreadSet &Threads, Partition Classes);

} // namespace cuda_warp

#endif

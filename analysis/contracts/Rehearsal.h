// Plays a trace on the order machine, to see which arrivals meet in one phase.
//
// Every execution takes place, with as many threads as it can have. That only
// adds arrivals and waits. A wait whose barrier or phase is not known may end
// at any time.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_REHEARSAL_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_REHEARSAL_H

#include "analysis/domain/Conditions.h"
#include "analysis/order/Miscount.h"
#include "analysis/trace/Trace.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_warp {

/// The executions behind a miscount, and what each of them brings.
struct Meeting {
  Miscount::Form Kind;
  uint64_t Arrivals;
  llvm::SmallMapVector<const Event *, uint64_t, 2> Sides;
};

class Rehearsal {
public:
  Rehearsal(const Trace &Log, const Conditions &Conds);

  /// These two give the target for the steps at a new barrier. An mbarrier's
  /// count is not known until it is set.
  unsigned addNamedBarrier();
  unsigned addMbarrier();
  void setCount(unsigned Mbarrier, uint64_t Count);

  /// Executions may be listed in any order.
  void list(const Event &E, const ThreadSet &Threads, const Step &What);
  /// For a named barrier or a block's. A \p Count of zero is all threads.
  void listMeeting(const Event &E, const ThreadSet &Threads, unsigned Target,
                   uint64_t Count);
  void listUnseenWait(const Event &E, const ThreadSet &Threads);

  /// The first call plays what has been listed.
  llvm::ArrayRef<Meeting> miscountsAt(unsigned Target);

private:
  struct Entry {
    const Event *At;
    ThreadSet Threads;
    Step What;
  };

  void listUncounted(const Event &E);
  void play();

  const Trace &Log;
  const Conditions &Conds;
  Program Code;
  unsigned Unseen;
  std::vector<Entry> Entries;
  llvm::MapVector<unsigned, int32_t> Counts;
  std::optional<llvm::DenseMap<unsigned, std::vector<Meeting>>> Found;
};

} // namespace cuda_warp

#endif

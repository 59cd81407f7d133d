// The judges that add up several executions, and hold the sum against a count.
//
// They know nothing of phases or turns. For those they list their executions in
// a rehearsal, and say which of its miscounts hold for every input.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_COUNTING_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_COUNTING_H

#include "analysis/contracts/Judge.h"
#include "analysis/contracts/Rehearsal.h"

namespace cuda_warp {

/// Takes a verdict on an execution. Sites that get none keep the one they have.
using Reporter = llvm::function_ref<void(const Event &, const Verdict &)>;

struct Counting {
  Terms &T;
  Conditions &Conds;
  Outcomes &Ways;
  const Trace &Log;
  Rehearsal &Play;
  Reporter Report;

  /// Whether no thread of the block passes \p E before all have reached it.
  bool synchronizesBlock(const Event &E) const {
    return (E.Op->Rule == Contract::BlockBarrier ||
            E.Op->Does == Action::WaitInCluster) &&
           Conds.either(E.Active, E.Exited) == Always;
  }
};

/// Reads the trace when it is made. All must be made before any concludes.
class Counter : protected Counting {
public:
  explicit Counter(const Counting &Given) : Counting(Given) {}
  virtual ~Counter() = default;
  virtual void conclude() = 0;
};

std::unique_ptr<Counter> countAtNamedBarriers(const Counting &Given);
std::unique_ptr<Counter> countAtMbarriers(const Counting &Given);

} // namespace cuda_warp

#endif

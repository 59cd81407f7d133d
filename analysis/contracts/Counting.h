// The judges that add up several executions, and hold the sum against a count.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_COUNTING_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_COUNTING_H

#include "analysis/contracts/Judge.h"

namespace cuda_warp {

/// Takes a verdict on an execution. Sites that get none keep the one they have.
using Reporter = llvm::function_ref<void(const Event &, const Verdict &)>;

void countAtNamedBarriers(Terms &T, Outcomes &Ways, const Trace &Log,
                          Reporter Report);
void countAtMbarriers(Terms &T, Outcomes &Ways, const Trace &Log,
                      Reporter Report);

/// Whether no thread of the block passes \p E before all have reached it.
inline bool synchronizesBlock(const Event &E, Conditions &Conds) {
  return (E.Op->Rule == Contract::BlockBarrier ||
          E.Op->Does == Action::WaitInCluster) &&
         Conds.either(E.Active, E.Exited) == Always;
}
/// Whether \p E may make its threads wait for others, if only for a while.
inline bool mayWait(const Event &E) { return E.waits() || E.as<PhaseTest>(); }

} // namespace cuda_warp

#endif

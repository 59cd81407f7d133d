// Gives a hang the places and names of the source.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_DEADLOCKS_H
#define CUDA_WARP_ANALYSIS_PIPELINE_DEADLOCKS_H

#include "analysis/kernel/Blame.h"
#include "analysis/pipeline/ClusterRun.h"
#include "analysis/report/Report.h"

namespace cuda_warp {

/// \p Stopped has a hang.
Finding describeHang(const ClusterRun &Stopped, const Launch &L);

/// The fault of the arrival at \p Site, if \p Wait hangs because its count is
/// all the threads of some warps, of which only one lane each arrives.
std::optional<Violation> countInThreads(const BlockedWait &Wait,
                                        const CallPath *Site, Run &Walk);

} // namespace cuda_warp

#endif

// Gives a hang the places and names of the source.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_DEADLOCKS_H
#define CUDA_WARP_ANALYSIS_PIPELINE_DEADLOCKS_H

#include "analysis/launch/Launch.h"
#include "analysis/pipeline/ClusterRun.h"
#include "analysis/report/Report.h"

namespace cuda_warp {

/// \p Stopped has a hang.
Finding describeHang(const ClusterRun &Stopped, const Launch &L);

} // namespace cuda_warp

#endif

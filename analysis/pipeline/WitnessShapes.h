// Holds the shapes of a witness against the launch that it is meant for.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_WITNESSSHAPES_H
#define CUDA_WARP_ANALYSIS_PIPELINE_WITNESSSHAPES_H

#include "analysis/launch/Launch.h"
#include "analysis/witness/RoundWitness.h"

namespace cuda_warp {

/// Completes the block and the cluster of \p Input. Says why not, unless it is
/// a launch of \p L that a GPU would accept.
std::optional<OrderDoubt> settleShapes(LaunchInput &Input, const Launch &L,
                                       bool UsesCluster, bool IsOutOfSight);

} // namespace cuda_warp

#endif

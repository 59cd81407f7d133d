// Looks for an allowed input with which a bound splits a warp or a block, so
// that a site which the symbolic walk left undecided breaks its contract.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_RAGGEDEDGES_H
#define CUDA_WARP_ANALYSIS_WITNESS_RAGGEDEDGES_H

#include "analysis/kernel/Blame.h"
#include "analysis/witness/WitnessRun.h"

namespace cuda_warp {

struct RaggedFault {
  Violation What;
  /// Holds the evidence.
  std::shared_ptr<const WitnessRun> Shown;
  /// The launch that the witness goes through, if there is one.
  clang::SourceLocation LaunchLoc;
};

std::vector<RaggedFault> findRaggedFaults(const Launch &L, Run &Symbolic,
                                          LaunchPoints &Points);

} // namespace cuda_warp

#endif

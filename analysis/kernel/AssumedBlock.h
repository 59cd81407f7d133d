// Takes a block from the kernel itself, where no launch is in sight.
//
// An assertion or a CUB primitive states the block. Launch bounds and barrier
// counts only suggest one, so a fault must then show in every other block that
// the kernel allows too.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_ASSUMEDBLOCK_H
#define CUDA_WARP_ANALYSIS_KERNEL_ASSUMEDBLOCK_H

#include "analysis/kernel/Examination.h"

namespace cuda_warp {

struct AssumedBlock {
  /// Has an exact shape, unless the kernel suggests none and has no fault.
  Launch Assumed;
  /// The other blocks that the kernel allows.
  std::vector<BlockShape> Others;
  /// The sites whose fault one of those cures.
  llvm::DenseSet<const CallPath *> Cured;
};

/// \p Shapeless says what else is known of the launch.
AssumedBlock assumeBlock(ParsedUnit &U, const Launch &Shapeless);

/// A block for which part of the kernel is dead code is not one that it is for.
bool reachesAllOf(const Run &Other, const Run &Reference);

} // namespace cuda_warp

#endif

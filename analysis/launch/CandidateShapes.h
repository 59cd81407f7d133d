// The blocks that a kernel with no launch in sight may be meant for.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_CANDIDATESHAPES_H
#define CUDA_WARP_ANALYSIS_LAUNCH_CANDIDATESHAPES_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

struct CandidateShapes {
  /// None exceeds the launch bounds, and the largest flat one comes first.
  std::vector<BlockShape> Shapes;
  /// Whether the user's code names y or z of threadIdx or blockDim.
  bool NamesRows = false;
  /// Where it first compares an extent of the block with a constant.
  clang::SourceLocation Comparison;
};

CandidateShapes candidateShapesOf(const FunctionInfo &Kernel);

} // namespace cuda_warp

#endif

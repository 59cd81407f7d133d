// Draws a block as warps by lanes.

#ifndef CUDA_WARP_TOOLS_UNIT_PICTURE_H
#define CUDA_WARP_TOOLS_UNIT_PICTURE_H

#include "analysis/report/Report.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

/// One line for each warp, or run of like warps: '#' for a selected thread and
/// '.' for another.
std::string drawThreads(BlockShape Shape, const ThreadSet &Selected);

/// The threads that a finding is about, beside those that its fix selects.
std::string drawFinding(const Finding &Found);

/// A column for each role, and a row for each step.
std::string drawTimeline(llvm::ArrayRef<FlowStep> Flow);

} // namespace cuda_warp

#endif

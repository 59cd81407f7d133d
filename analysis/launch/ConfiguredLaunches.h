// The launches that the Instantiations option lists.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_CONFIGUREDLAUNCHES_H
#define CUDA_WARP_ANALYSIS_LAUNCH_CONFIGUREDLAUNCHES_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// One for each entry that names \p Kernel and says something of its launch.
/// Its block may be unknown. An entry that does not fit the kernel adds to \p
/// Gaps.
std::vector<Launch> configuredLaunchesOf(const FunctionInfo &Kernel,
                                         ParsedUnit &U, std::vector<Gap> &Gaps);

} // namespace cuda_warp

#endif

// Finds the launches in a unit's host code.
//
// Each function that launches is evaluated with unknown parameters. If that
// leaves a kernel or an extent unknown, the function is open, and each of its
// callers is evaluated in turn, following the call.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_HOSTLAUNCHES_H
#define CUDA_WARP_ANALYSIS_LAUNCH_HOSTLAUNCHES_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// Looks at all the functions in the unit's call graph. Adds a gap for each one
/// that could not be followed to its launches.
std::vector<Launch> findHostLaunches(ParsedUnit &U, std::vector<Gap> &Gaps);

} // namespace cuda_warp

#endif

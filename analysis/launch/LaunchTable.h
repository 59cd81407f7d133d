// Gathers, for each kernel of a unit, the shapes that it has to be judged with.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHTABLE_H
#define CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHTABLE_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// A kernel that nothing launches has no entry in its list.
using LaunchTable = llvm::MapVector<const FunctionInfo *, std::vector<Launch>>;

/// Also fills in the report's kernels and launches, and the gaps that hide one.
/// The report's first kernels are those of the table, in its order.
LaunchTable buildLaunchTable(ParsedUnit &U, Report &Result);

} // namespace cuda_warp

#endif

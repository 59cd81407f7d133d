// Says which kernels were judged, and why the others were not.

#ifndef CUDA_WARP_TOOLS_DRIVER_PRINTKERNELS_H
#define CUDA_WARP_TOOLS_DRIVER_PRINTKERNELS_H

#include "tools/unit/Result.h"

namespace cuda_warp {

/// Such as "2 judged, 1 not judged".
std::string summarizeKernels(llvm::ArrayRef<KernelResult> Kernels);
/// A line of --coverage, without its place.
std::string coverageOf(const KernelResult &Kernel);

} // namespace cuda_warp

#endif

// Lists what an examination saw: each site, and the threads behind each guard.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_COVERAGE_H
#define CUDA_WARP_ANALYSIS_KERNEL_COVERAGE_H

#include "analysis/kernel/Examination.h"

namespace cuda_warp {

/// \p Reported holds the violations that became findings. A launch whose shape
/// is not exact proves only what holds for every shape.
void addCoverage(Report &Result, const Launch &L, const Run &Real,
                 llvm::ArrayRef<const Violation *> Reported,
                 const llvm::DenseMap<const CallPath *, bool> &Played);

} // namespace cuda_warp

#endif

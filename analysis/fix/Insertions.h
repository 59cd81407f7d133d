// The barriers and fences that might cure a hazard, likeliest first.

#ifndef CUDA_WARP_ANALYSIS_FIX_INSERTIONS_H
#define CUDA_WARP_ANALYSIS_FIX_INSERTIONS_H

#include "analysis/interp/Machine.h"
#include "analysis/order/Hazard.h"
#include "analysis/report/Report.h"

namespace cuda_warp {

struct Remedy {
  Insertion Tried;
  Edit Change;
};

/// They all go into the body of \p Kernel, since a helper has other callers.
std::vector<Remedy> remediesFor(const Hazard &Fault,
                                const clang::FunctionDecl *Kernel);

} // namespace cuda_warp

#endif

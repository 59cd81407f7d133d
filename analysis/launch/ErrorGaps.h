// Tells the compile errors that may have cost a kernel or a launch from those
// that cannot have.
//
// Clang drops what uses a broken declaration without a word, so the AST cannot
// say what is missing. An error is harmless only inside the body of a function
// that no kernel runs, and whose text names nothing that leads to a launch.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_ERRORGAPS_H
#define CUDA_WARP_ANALYSIS_LAUNCH_ERRORGAPS_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// Lists the harmful errors in \p Result, and adds a gap in the user's code for
/// those that no gap of a kernel stands for yet.
void addErrorGaps(ParsedUnit &U, Report &Result);

} // namespace cuda_warp

#endif

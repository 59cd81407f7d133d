// The numbers that the host's tests leave to a run-time value, as in a case of
// `switch (width)` that launches `width / 4` threads.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_PINNEDVALUES_H
#define CUDA_WARP_ANALYSIS_LAUNCH_PINNEDVALUES_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// Whether \p Value can stand so to \p Number where \p M is now.
bool isPossible(Machine &M, Relation Rel, const Term *Value, int64_t Number);

/// The one number that \p Value can be there.
std::optional<int64_t> pinnedNumberOf(Machine &M, const Term *Value);

/// Whether the numbers that are pinned there make \p When false.
bool isRuledOut(Machine &M, Cond When);

/// If \p Value follows from an unknown that can only be a few numbers there:
/// the condition for each. Otherwise empty.
llvm::SmallVector<Cond> casesOf(Machine &M, const Term *Value);

} // namespace cuda_warp

#endif

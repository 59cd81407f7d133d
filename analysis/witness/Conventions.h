// What the name of an input says of its numbers. Any number that the host lets
// through is a witness, so a wrong reading only makes for a poorer one.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_CONVENTIONS_H
#define CUDA_WARP_ANALYSIS_WITNESS_CONVENTIONS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_warp {

/// Whether it counts batches, heads or the like, which multiply the work.
/// \p Name may be a path of members.
bool namesMultiplier(llvm::StringRef Name);
/// Whether it points to where each sequence starts, and so to rising numbers.
bool namesOffsets(llvm::StringRef Name);
/// Whether it is where a range begins.
bool namesStart(llvm::StringRef Name);

} // namespace cuda_warp

#endif

// The scalars inside a kernel's parameters, with the names that the source has.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_ARGUMENTPART_H
#define CUDA_WARP_ANALYSIS_WITNESS_ARGUMENTPART_H

#include "analysis/interp/Layout.h"

namespace cuda_warp {

struct Scalar {
  /// Such as "n" or "params.shape[1]".
  std::string Name;
  clang::QualType Type;
};

/// The integer or pointer that starts at \p Bit of \p Whole, if one does. An
/// object of just \p UnitBits counts as one.
std::optional<Scalar> scalarAt(Scalar Whole, uint64_t Bit,
                               clang::ASTContext &Context,
                               uint64_t UnitBits = 0);

/// Calls \p Visit with each integer and pointer in \p Type, and its first bit.
void forEachScalar(clang::QualType Type, clang::ASTContext &Context,
                   llvm::function_ref<void(clang::QualType, uint64_t)> Visit);

struct ArgumentPart : Scalar {
  unsigned Parameter;
  uint64_t Begin, End;
  /// Whether a bound is loaded through it.
  bool PointsToCounts = false;
};

} // namespace cuda_warp

#endif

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

/// The integer or pointer that starts at \p Bit of \p Whole, if one does.
std::optional<Scalar> scalarAt(Scalar Whole, uint64_t Bit,
                               clang::ASTContext &Context);

struct ArgumentPart : Scalar {
  unsigned Parameter;
  uint64_t Begin, End;
  /// Whether a bound is loaded through it.
  bool PointsToCounts = false;
};

} // namespace cuda_warp

#endif

// Notes why a kernel was not judged, and decides whether that is a warning.

#ifndef CUDA_WARP_ANALYSIS_KERNELGAPS_H
#define CUDA_WARP_ANALYSIS_KERNELGAPS_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

class KernelGaps {
public:
  KernelGaps(Report &Result, bool IsStrict)
      : Result(Result), IsStrict(IsStrict) {}

  /// A kernel gets one warning, however many instantiations it has.
  void add(KernelRecord &Record, const Launch &L, Gap Unseen);

private:
  Report &Result;
  bool IsStrict;
  /// With whether the warning is that no launch is in sight, which another unit
  /// may void.
  std::set<std::pair<clang::SourceLocation, bool>> Places;
};

} // namespace cuda_warp

#endif

// One evaluation of a kernel, and the verdicts on it.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_RUN_H
#define CUDA_WARP_ANALYSIS_KERNEL_RUN_H

#include "analysis/kernel/LinearReading.h"
#include "analysis/launch/Launch.h"

namespace cuda_warp {

struct Run {
  Run(ParsedUnit &U, const Launch &L, Scenario Setting,
      bool ReadsXAsLinear = false,
      llvm::ArrayRef<Replacement> Replacements = {});

  LinearReading Index;
  Machine M;
  SiteVerdicts Sites;
};

} // namespace cuda_warp

#endif

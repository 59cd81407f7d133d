// The findings of a run, for programs to read.

#ifndef CUDA_WARP_TOOLS_FORMATS_FORMATS_H
#define CUDA_WARP_TOOLS_FORMATS_FORMATS_H

#include "tools/unit/Result.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

/// SARIF 2.1.0, of warnings with fingerprints. It reads the source files, so
/// call it before they are fixed.
void writeSarif(llvm::ArrayRef<Warning> Warnings, llvm::raw_ostream &Out);

/// One workflow command of GitHub Actions for each warning.
void writeAnnotations(llvm::ArrayRef<Warning> Warnings, llvm::raw_ostream &Out);

} // namespace cuda_warp

#endif

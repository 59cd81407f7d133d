// Writes results for a person to read.

#ifndef CUDA_WARP_TOOLS_DRIVER_PRINT_H
#define CUDA_WARP_TOOLS_DRIVER_PRINT_H

#include "checks/Wording.h"
#include "tools/unit/Result.h"
#include "llvm/Support/raw_ostream.h"

namespace cuda_warp {

/// As clang-tidy prints them, with the source lines as they are on disk now.
/// Colours are used if \p Out has them enabled.
void printWarnings(llvm::raw_ostream &Out, llvm::ArrayRef<Warning> Warnings,
                   bool WithPictures);
void printCoverage(llvm::raw_ostream &Out, const LintResult &Result);
void printIgnoredErrors(llvm::raw_ostream &Out,
                        llvm::ArrayRef<IgnoredError> Errors);
/// The line that ends every run.
void printSummary(llvm::raw_ostream &Out, const LintResult &Result,
                  size_t Units);

} // namespace cuda_warp

#endif

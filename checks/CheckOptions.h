// Reads the checks' options from the clang-tidy configuration.

#ifndef CUDA_WARP_CHECKS_CHECKOPTIONS_H
#define CUDA_WARP_CHECKS_CHECKOPTIONS_H

#include "analysis/report/Options.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

constexpr llvm::StringLiteral StrictKey = "cuda-warp-unanalyzed.Strict";
std::vector<llvm::StringRef> allOptionKeys();

/// Parses "name=32x4; other=8x4x2".
llvm::Expected<std::vector<DeclaredShape>> parseShapes(llvm::StringRef Text);
/// Parses "name; ns::other".
llvm::Expected<std::vector<std::string>> parseNames(llvm::StringRef Text);

/// The options stand under cuda-warp-linear and serve every check, because the
/// checks share one analysis. A malformed one is reported and ignored.
AnalysisOptions readOptions(clang::tidy::ClangTidyContext &Tidy);
/// Writes each option's configured or default value, for --dump-config.
void storeOptions(const clang::tidy::ClangTidyContext &Tidy,
                  clang::tidy::ClangTidyOptions::OptionMap &Stored);

} // namespace cuda_warp

#endif

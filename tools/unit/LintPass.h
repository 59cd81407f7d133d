// Parses a unit for one architecture, in nvcc's dialect, and runs the checks.

#ifndef CUDA_WARP_TOOLS_UNIT_LINTPASS_H
#define CUDA_WARP_TOOLS_UNIT_LINTPASS_H

#include "checks/Registry.h"
#include "tools/unit/Image.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

struct PassSettings {
  /// From optionsFor().
  clang::tidy::ClangTidyOptions Options;
  std::vector<ExternalLaunch> ExternalLaunches;
  /// See AnalysisOptions.
  bool AvoidsHelpers = false;
  /// Whether to parse every body, from the unit's first line.
  bool IsPlain = false;
  /// A pass that learns more adds it and parses again.
  Lessons Known;

  /// Each is optional, and is called once for every parse. An image must have
  /// been built with those lessons that concern its files.
  std::function<const Image *(const Lessons &)> FindImage;
  std::function<void(clang::CompilerInstance &)> BeforeParse;
  std::function<void(const Report &, clang::ASTContext &)> AfterAnalysis;
};

/// Fails on an invalid check option, or if the parse cannot start. A launch of
/// a kernel that the unit only declares gives a warning with UnlessDefined.
llvm::Expected<LintResult> lintPass(const clang::CompilerInvocation &Invocation,
                                    const FileSystemRef &Files,
                                    PassSettings &Settings);

} // namespace cuda_warp

#endif

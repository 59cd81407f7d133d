// Parses a unit for one architecture, in nvcc's dialect, and runs the checks.

#ifndef CUDA_WARP_TOOLS_UNIT_LINTPASS_H
#define CUDA_WARP_TOOLS_UNIT_LINTPASS_H

#include "checks/Registry.h"
#include "dialect/Dialect.h"
#include "tools/unit/Parse.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

struct PassSettings {
  /// From optionsFor().
  clang::tidy::ClangTidyOptions Options;
  std::vector<ExternalLaunch> ExternalLaunches;
  /// See AnalysisOptions.
  bool AvoidsHelpers = false;
  /// A pass that finds more adds them and parses again.
  std::set<DialectRepair> KnownRepairs;

  /// Each is optional, and is called once for every parse.
  std::function<void(clang::CompilerInstance &)> BeforeParse;
  /// May change the traversal scope, which holds the top-level declarations
  /// that were parsed rather than loaded.
  std::function<void(clang::ASTContext &)> BeforeChecks;
  std::function<void(const Report &, clang::ASTContext &)> AfterAnalysis;
};

/// Fails on an invalid check option, or if the parse cannot start. A launch of
/// a kernel that the unit only declares gives a warning with UnlessDefined.
llvm::Expected<LintResult> lintPass(const clang::CompilerInvocation &Invocation,
                                    const FileSystemRef &Files,
                                    PassSettings &Settings);

} // namespace cuda_warp

#endif

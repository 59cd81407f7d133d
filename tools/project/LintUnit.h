// Lints one unit for every architecture that changes its code.

#ifndef CUDA_WARP_TOOLS_PROJECT_LINTUNIT_H
#define CUDA_WARP_TOOLS_PROJECT_LINTUNIT_H

#include "clang-tidy/ClangTidyOptions.h"
#include "tools/project/EditedFiles.h"
#include "tools/project/ImageFinder.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

struct Task {
  Unit Source;
  clang::tidy::ClangTidyOptions Options;
  std::vector<ExternalLaunch> ExternalLaunches;
  /// Fixes on trial.
  std::vector<UnsavedText> Edited;
  /// See AnalysisOptions.
  bool AvoidsHelpers = false;
  /// See PassSettings.
  bool IsPlain = false;
  ImagePlan Images;
};

struct Outcome {
  LintResult Result;
  std::vector<Input> Inputs;
  /// Why there is no result, if there is none.
  std::string Failure;
};
inline auto membersOf(Outcome &O) {
  return std::tie(O.Result, O.Inputs, O.Failure);
}

/// Merges what a unit's architectures gave; there must be at least one.
LintResult mergePasses(std::vector<LintResult> Passes, bool AreGuessed);

/// Meant for a process that ends afterwards: it may not free the last AST.
Outcome lintUnit(const Task &Job, const Store &Shelf);

} // namespace cuda_warp

#endif

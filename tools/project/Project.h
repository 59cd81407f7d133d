// Lints a set of units as one program: a kernel is judged with the launches of
// the other units too.

#ifndef CUDA_WARP_TOOLS_PROJECT_PROJECT_H
#define CUDA_WARP_TOOLS_PROJECT_PROJECT_H

#include "tools/project/Runner.h"

namespace cuda_warp {

struct Selection {
  std::vector<Task> Chosen;
  /// The rest of the project. One is read only if it names a kernel that a
  /// chosen unit launches but lacks, or defines but never launches.
  std::vector<Task> Others;
  /// About the units that could not even be set up.
  std::vector<Warning> Problems;
};

struct ProjectResult {
  LintResult Merged;
  size_t Units = 0;
  /// hashContent() of each file with a fix, as it was when it was analysed.
  llvm::StringMap<uint64_t> FixedContents;
  /// How many fixes were dropped for the sake of another unit.
  size_t WithheldFixes = 0;
};

/// A fix that may be applied is first tried on each unit that reads its file.
enum class FixUse { Shown, Applied };

ProjectResult lintProject(Selection Units, RunSettings Settings, FixUse Fixes);

/// The error that stands for a whole unit with no result.
Warning failedUnit(llvm::StringRef File, llvm::StringRef Cause);

} // namespace cuda_warp

#endif

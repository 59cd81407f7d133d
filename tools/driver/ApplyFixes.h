// Writes fixes into the user's files.

#ifndef CUDA_WARP_TOOLS_DRIVER_APPLYFIXES_H
#define CUDA_WARP_TOOLS_DRIVER_APPLYFIXES_H

#include "tools/project/Project.h"

namespace cuda_warp {

struct FixReport {
  size_t Applied = 0, Files = 0;
  /// Fixes that overlap another; a second run finds them again.
  size_t Deferred = 0;
  /// One for each file that was left as it was.
  std::vector<std::string> Failures;
};

/// Edits each file once, by renaming a finished copy over it, and only if it
/// still is what was analysed. \p WithGuesses adds the fixes on notes.
FixReport applyFixes(const ProjectResult &Result, bool WithGuesses);

/// Replaces or creates a file in one step. Keeps its permissions, and writes
/// through a symbolic link.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Content);

} // namespace cuda_warp

#endif

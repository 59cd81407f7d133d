// What git knows of the folder that the linter runs in.

#ifndef CUDA_WARP_TOOLS_FORMATS_REPOSITORY_H
#define CUDA_WARP_TOOLS_FORMATS_REPOSITORY_H

#include "tools/unit/Result.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cuda_warp {

/// The top of the git work tree, or outside one the current folder.
std::string repositoryRoot();
/// \p File's path below \p Root, if it lies there.
std::optional<std::string> pathBelow(llvm::StringRef Root,
                                     llvm::StringRef File);

/// The lines of the work tree that a branch adds or alters.
class ChangedLines {
public:
  /// Compares with the commit at which HEAD left \p Revision. Every line of an
  /// untracked file is new.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision);

  /// Whether a guard, the mask, a call, the operation or the launch is on a
  /// changed line. Unanalysed code counts if its file changed at all: the
  /// change may lie in the part that was not seen.
  bool concern(const Warning &Found) const;

private:
  bool touch(llvm::StringRef File, unsigned First, unsigned Last) const;
  void readDiff(llvm::StringRef Diff);

  std::string Root;
  /// Inclusive ranges, by path below the root.
  llvm::StringMap<std::vector<std::pair<unsigned, unsigned>>> Ranges;
};

} // namespace cuda_warp

#endif

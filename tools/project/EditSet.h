// Fixes that can be applied together.

#ifndef CUDA_WARP_TOOLS_PROJECT_EDITSET_H
#define CUDA_WARP_TOOLS_PROJECT_EDITSET_H

#include "tools/unit/Result.h"
#include "clang/Tooling/Core/Replacement.h"
#include <map>
#include <set>

namespace cuda_warp {

class EditSet {
public:
  struct FileEdits {
    /// As the first edit spelled it.
    std::string Path;
    std::set<clang::tooling::Replacement> Accepted;
    clang::tooling::Replacements Ordered;
    /// How many fixes end in this file.
    size_t Fixes = 0;
  };

  /// Takes all of \p Fix, or none of it if it overlaps another. An edit that
  /// two fixes share is made once.
  bool add(llvm::ArrayRef<TextEdit> Fix);

  /// By canonical path.
  const std::map<std::string, FileEdits> &files() const { return Files; }

private:
  std::map<std::string, FileEdits> Files;
};

} // namespace cuda_warp

#endif

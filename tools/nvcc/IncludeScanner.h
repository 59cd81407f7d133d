// Finds the units that include a header, from the text of their #include lines
// alone. It ignores conditionals, so it may find too many.

#ifndef CUDA_WARP_TOOLS_NVCC_INCLUDESCANNER_H
#define CUDA_WARP_TOOLS_NVCC_INCLUDESCANNER_H

#include "tools/nvcc/Translate.h"

namespace cuda_warp {

class IncludeScanner {
public:
  /// Follows quoted and -I includes to any depth.
  bool includes(const Unit &Source, llvm::StringRef Header);
  /// The names on the #include lines of a file.
  llvm::ArrayRef<std::string> namesIn(llvm::StringRef File);

private:
  llvm::StringMap<std::vector<std::string>> Names;
};

} // namespace cuda_warp

#endif

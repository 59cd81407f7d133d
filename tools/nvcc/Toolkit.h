// Finds the CUDA toolkit whose headers a unit is parsed with.

#ifndef CUDA_WARP_TOOLS_NVCC_TOOLKIT_H
#define CUDA_WARP_TOOLS_NVCC_TOOLKIT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cuda_warp {

struct Toolkit {
  /// The folder that holds include/cuda_runtime.h.
  std::string Root;
  /// CUDA_VERSION: 13000 is 13.0.
  unsigned Version = 0;
};

/// Remembers what it found, since a project's commands share a toolkit.
class ToolkitFinder {
public:
  /// \p Chosen, if not empty, is the only place to look. Otherwise the toolkit
  /// is that of \p Nvcc, of CUDA_HOME or CUDA_PATH, of the nvcc on PATH, or
  /// /usr/local/cuda.
  llvm::Expected<Toolkit> find(llvm::StringRef Chosen, llvm::StringRef Nvcc);

private:
  const Toolkit *at(llvm::StringRef Folder);
  const Toolkit *around(llvm::StringRef Nvcc);

  llvm::StringMap<Toolkit> Seen;
};

} // namespace cuda_warp

#endif

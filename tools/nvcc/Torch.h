// The flags of a PyTorch extension, for a build that has not been run.

#ifndef CUDA_WARP_TOOLS_NVCC_TORCH_H
#define CUDA_WARP_TOOLS_NVCC_TORCH_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cuda_warp {

/// Whether \p Folder is one of PyTorch's two folders of headers.
bool holdsTorch(llvm::StringRef Folder);

/// What torch.utils.cpp_extension adds to every nvcc command. \p Where is a
/// Python that has torch, or the folder of libtorch or of an environment.
llvm::Expected<std::vector<std::string>> torchFlags(llvm::StringRef Where);

/// Runs a setup.py with nothing compiled, and gives its compile commands as the
/// text of a database. Their outputs lie in a folder called RecordedObjects.
llvm::Expected<std::string> recordSetup(llvm::StringRef Python,
                                        llvm::StringRef Script,
                                        llvm::ArrayRef<std::string> Arguments);
constexpr llvm::StringLiteral RecordedObjects = "cuda-warp-lint-objects";

} // namespace cuda_warp

#endif

// File names, as the server compares them.

#ifndef CUDA_WARP_TOOLS_LSP_PATHS_H
#define CUDA_WARP_TOOLS_LSP_PATHS_H

#include "tools/project/EditedFiles.h"
#include "clang/Basic/SourceManager.h"

namespace cuda_warp::lsp {

/// Absolute, and otherwise as the parse spelled it.
inline std::string pathOf(clang::FileID File,
                          const clang::SourceManager &Sources) {
  llvm::SmallString<256> Path(
      Sources.getFilename(Sources.getLocForStartOfFile(File)));
  Sources.getFileManager().makeAbsolutePath(Path);
  return std::string(Path);
}

} // namespace cuda_warp::lsp

#endif

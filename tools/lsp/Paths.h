// File names, as the server compares them.

#ifndef CUDA_WARP_TOOLS_LSP_PATHS_H
#define CUDA_WARP_TOOLS_LSP_PATHS_H

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuda_warp::lsp {

/// The one name by which the server knows a file, however it was reached.
inline std::string canonicalPath(llvm::StringRef Path) {
  llvm::SmallString<256> Real;
  if (!llvm::sys::fs::real_path(Path, Real))
    return std::string(Real);
  // A file that was never saved keeps its name once it is.
  if (llvm::sys::fs::real_path(llvm::sys::path::parent_path(Path), Real))
    return Path.str();
  llvm::sys::path::append(Real, llvm::sys::path::filename(Path));
  return std::string(Real);
}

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

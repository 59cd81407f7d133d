// Chooses the text that a unit's preamble is built from.
//
// That is the directives at the top of the main file, unless a header below
// them is being edited. Then the text stops before the #include that leads to
// the header, and goes on with the #include lines at the top of each file on
// the way. The parse meets those lines again, and include guards skip them.

#ifndef CUDA_WARP_TOOLS_LSP_HEAD_H
#define CUDA_WARP_TOOLS_LSP_HEAD_H

#include "tools/project/Directives.h"
#include "tools/unit/Image.h"

namespace cuda_warp::lsp {

/// An #include line, and the file that it was seen to read.
struct Inclusion {
  /// From includedName().
  std::string Name;
  std::string File;
};

/// The text stops before each of \p Cuts in turn, and if \p MayHoist goes on
/// with the first #include lines of its file.
Head chooseHead(llvm::StringRef MainFile, llvm::StringRef MainText,
                llvm::ArrayRef<Inclusion> Cuts, bool MayHoist,
                const clang::LangOptions &Language,
                llvm::vfs::FileSystem &Files);

} // namespace cuda_warp::lsp

#endif

// The user's own headers in a preamble, and how the main file gets to them.

#ifndef CUDA_WARP_TOOLS_LSP_USERHEADERS_H
#define CUDA_WARP_TOOLS_LSP_USERHEADERS_H

#include "tools/lsp/Head.h"
#include <map>

namespace cuda_warp::lsp {

struct UserHeaders {
  struct Header {
    llvm::sys::TimePoint<> Modified;
    /// The #include lines that lead to it, from the main file down.
    std::vector<Inclusion> Route;
    /// Where the first of them is in the main file.
    unsigned IncludedAt = 0;
  };

  /// By canonical path.
  std::map<std::string, Header> Headers;
  /// Where the main file last includes one that has no include guard.
  unsigned LastUnguarded = 0;
};

UserHeaders userHeadersOf(clang::CompilerInstance &Compiler);

/// Calls \p Seen for each file that was parsed rather than loaded, system
/// headers aside.
void forEachUserFile(
    const clang::SourceManager &Sources,
    llvm::function_ref<void(std::string Path, clang::FileID)> Seen);

} // namespace cuda_warp::lsp

#endif

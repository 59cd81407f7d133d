// The language server, as the command line starts it.

#ifndef CUDA_WARP_TOOLS_LSP_SERVE_H
#define CUDA_WARP_TOOLS_LSP_SERVE_H

#include "clang-tidy/ClangTidyOptions.h"
#include <chrono>

namespace cuda_warp::lsp {

struct ServerOptions {
  /// Empty to look for a database above each file.
  std::string BuildPath;
  /// Take the place of any database.
  std::optional<std::vector<std::string>> Flags;
  std::string CudaPath;
  std::vector<std::string> ExtraFlags, PresetFlags;
  clang::tidy::ClangTidyOptions Overrides;
  std::optional<clang::tidy::ClangTidyOptions> Config;
  /// For one analysis of one unit.
  std::chrono::duration<double> Timeout;
};

/// Serves on standard input and output, and returns the exit code.
int serve(const ServerOptions &Options);

} // namespace cuda_warp::lsp

#endif

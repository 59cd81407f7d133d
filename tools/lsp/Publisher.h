// Keeps the editor's diagnostics equal to the workspace's warnings.

#ifndef CUDA_WARP_TOOLS_LSP_PUBLISHER_H
#define CUDA_WARP_TOOLS_LSP_PUBLISHER_H

#include "tools/lsp/Connection.h"
#include "tools/lsp/Presenter.h"

namespace cuda_warp::lsp {

class Publisher {
public:
  /// The next diagnostics of \p File are sent even if they are the same.
  void owe(const std::string &File) { Shown[File].IsOwed = true; }
  /// Sends what has changed in each file whose analysis is complete.
  void publish(const Workspace &Files, Connection &Editor);

private:
  struct Sent {
    std::string Uri;
    llvm::json::Array Diagnostics;
    bool IsOwed = false;
  };
  std::map<std::string, Sent> Shown;
};

} // namespace cuda_warp::lsp

#endif

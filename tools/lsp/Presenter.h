// Puts what the workspace knows into the protocol's terms.

#ifndef CUDA_WARP_TOOLS_LSP_PRESENTER_H
#define CUDA_WARP_TOOLS_LSP_PRESENTER_H

#include "tools/lsp/Capabilities.h"
#include "tools/lsp/Workspace.h"

namespace cuda_warp::lsp {

/// Reads each file's text once, so it must not outlive a change.
class Presenter {
public:
  Presenter(const Workspace &Files, ClientFeatures Client)
      : Files(Files), Client(Client) {}

  /// A string, because JSON made from a URIForFile only borrows its text.
  std::string uriOf(const std::string &File) const;
  llvm::json::Object diagnostic(const Warning &Found);
  llvm::json::Value codeActions(const std::string &File,
                                llvm::lsp::Range Selected);
  llvm::json::Value hover(const std::string &File, llvm::lsp::Position At);

private:
  const LineIndex &linesOf(const std::string &File);
  llvm::lsp::Range rangeOf(const Remark &Said);
  llvm::json::Object codeAction(const Warning &Found, const Remark &Said);
  llvm::json::Object workspaceEdit(llvm::ArrayRef<TextEdit> Fix);

  const Workspace &Files;
  ClientFeatures Client;
  std::map<std::string, LineIndex> Lines;
};

/// A negative line or column means the first.
size_t offsetOf(llvm::lsp::Position At, const LineIndex &Lines);

} // namespace cuda_warp::lsp

#endif

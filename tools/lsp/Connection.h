// The JSON-RPC connection to the editor, and the protocol's life cycle.

#ifndef CUDA_WARP_TOOLS_LSP_CONNECTION_H
#define CUDA_WARP_TOOLS_LSP_CONNECTION_H

#include "llvm/Support/LSP/Transport.h"

namespace cuda_warp::lsp {

/// Reads standard input and writes standard output. LLVM's own loop is not used
/// because it blocks, quits at the first malformed message, and knows only one
/// spelling of a header's name.
class Connection {
public:
  Connection();

  llvm::lsp::MessageHandler &handlers() { return Handlers; }
  void notify(llvm::StringRef Method, llvm::json::Value Params) {
    Transport.notify(Method, std::move(Params));
  }

  /// The editor's response is not waited for.
  void ask(llvm::StringRef Method, llvm::json::Value Params) {
    Transport.call(Method, std::move(Params), ++LastId);
  }

  /// Reads and handles one message. False once the editor has left.
  bool receive();
  int exitCode() const { return Phase == ShutDown ? 0 : 1; }

private:
  bool dispatch(llvm::json::Object &Message);
  void call(llvm::StringRef Method, llvm::json::Value Params,
            llvm::json::Value Id);
  void refuse(llvm::json::Value Id, llvm::lsp::ErrorCode Code,
              const llvm::Twine &Why);

  llvm::lsp::JSONTransport Transport{stdin, llvm::outs()};
  llvm::lsp::MessageHandler Handlers{Transport};
  enum { Starting, Serving, ShutDown } Phase = Starting;
  int64_t LastId = 0;
};

} // namespace cuda_warp::lsp

#endif

// What a worker does: the command line's analysis of one file, from preambles.

#ifndef CUDA_WARP_TOOLS_LSP_LINTER_H
#define CUDA_WARP_TOOLS_LSP_LINTER_H

#include "tools/lsp/Preamble.h"
#include "tools/lsp/Serve.h"

namespace cuda_warp::lsp {

class Linter {
public:
  /// \p Units are the commands that compile the file.
  Linter(std::vector<Unit> Units, const ServerOptions &Options);

  /// Brings the preambles up to date, unless the job goes stale on the way.
  void prepare(Job Next, llvm::function_ref<bool()> IsStale);
  /// Answers the prepared job, in a process that ends afterwards.
  Answer answer() const;
  /// Tells the preambles what that process has found.
  void note(const Answer &Last);

private:
  /// One parse of a command, for one architecture.
  struct Pass {
    std::unique_ptr<clang::CompilerInvocation> Invocation;
    Preamble Headers;
  };
  struct Command {
    Unit Source;
    std::vector<Pass> Passes;
  };

  llvm::Error prepare(Command &Each, llvm::function_ref<bool()> IsStale) const;
  bool stopsEarly(const Command &Each) const;
  llvm::Error lint(const Command &Each, Answer &Into) const;
  FileSystemRef filesOf(const Command &Each) const;

  const ServerOptions &Options;
  std::vector<Command> Commands;
  Job Asked;
  std::string Failure;
};

} // namespace cuda_warp::lsp

#endif

// A process that keeps one unit's preambles and answers its jobs.
//
// Clang can crash or spin on half-typed code, and cannot be interrupted. So the
// worker forks once more for each job: that child inherits the preambles, is
// killed when its job goes stale, and takes all its memory with it.

#ifndef CUDA_WARP_TOOLS_LSP_WORKER_H
#define CUDA_WARP_TOOLS_LSP_WORKER_H

#include "tools/lsp/Linter.h"
#include <sys/types.h>

namespace cuda_warp::lsp {

class Worker {
public:
  /// The caller must have no other thread.
  static llvm::Expected<std::unique_ptr<Worker>>
  start(std::vector<Unit> Units, const ServerOptions &Options);
  ~Worker();

  /// Every job, cancelled or not, is collected before the next is submitted.
  void submit(const Job &Asked);
  void cancel();
  /// Becomes readable when collect() will not wait.
  int descriptor() const { return Socket; }
  Answer collect();
  bool isAlive() const { return Process != 0; }

private:
  Worker(pid_t Process, int Socket) : Process(Process), Socket(Socket) {}

  pid_t Process;
  int Socket;
};

} // namespace cuda_warp::lsp

#endif

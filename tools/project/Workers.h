// Runs jobs in child processes, so that a crash or a hang costs one job.

#ifndef CUDA_WARP_TOOLS_PROJECT_WORKERS_H
#define CUDA_WARP_TOOLS_PROJECT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>

namespace cuda_warp {

struct WorkerLimits {
  unsigned Parallel = 1;
  /// For each job.
  std::chrono::duration<double> Time{600};
};

/// Asks for huge pages behind all that this process will allocate. Clang chases
/// pointers through a gigabyte, and small pages slow it down.
void useHugePages();

/// Calls \p Work in a child for each index below \p Count, and \p Done here, in
/// any order, with the bytes that it returned or with how it ended.
void runInWorkers(
    size_t Count, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cuda_warp

#endif

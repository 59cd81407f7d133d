// Gets each task's outcome from the cache, or else from a worker.

#ifndef CUDA_WARP_TOOLS_PROJECT_RUNNER_H
#define CUDA_WARP_TOOLS_PROJECT_RUNNER_H

#include "tools/project/LintUnit.h"
#include "tools/project/Workers.h"

namespace cuda_warp {

struct RunSettings {
  WorkerLimits Limits;
  /// Empty for no cache.
  std::string CacheFolder;
  /// See PassSettings.
  bool IsPlain = false;
  /// Told how many units are finished, of how many, and the last one's file.
  std::function<void(size_t, size_t, llvm::StringRef)> Progress =
      [](size_t, size_t, llvm::StringRef) {};
};

struct Job {
  Task Asked;
  Outcome Got;
};

class Runner {
public:
  explicit Runner(RunSettings Settings);
  Runner(const Runner &) = delete;
  ~Runner();

  void run(llvm::ArrayRef<Job *> Jobs);

private:
  bool loadFromCache(Job &Wanted);
  void planImages(llvm::ArrayRef<Job *> Jobs);

  RunSettings Settings;
  /// Holds the images of this run when there is no cache.
  llvm::SmallString<128> Scratch;
  std::optional<Store> Shelf;
  InputChecker Checker;
};

} // namespace cuda_warp

#endif

// A function that can be left and resumed, since the evaluator is recursive.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_COROUTINE_H
#define CUDA_WARP_ANALYSIS_PIPELINE_COROUTINE_H

#include "llvm/Support/thread.h"
#include <functional>
#include <optional>
#include <semaphore>

namespace cuda_warp {

/// It has a thread for its stack, but never runs while its caller does.
class Coroutine {
public:
  explicit Coroutine(std::function<void()> Body)
      : Stack(StackBytes, [this, Body = std::move(Body)] {
          Resumed.acquire();
          Body();
          HasEnded = true;
          Suspended.release();
        }) {}

  /// The body must be about to end.
  ~Coroutine() {
    while (!HasEnded)
      resume();
    Stack.join();
  }

  bool hasEnded() const { return HasEnded; }

  void resume() {
    Resumed.release();
    Suspended.acquire();
  }

  /// For the body to call.
  void suspend() {
    Suspended.release();
    Resumed.acquire();
  }

private:
  static constexpr std::optional<unsigned> StackBytes = 16 << 20;

  std::binary_semaphore Resumed{0}, Suspended{0};
  bool HasEnded = false;
  llvm::thread Stack;
};

} // namespace cuda_warp

#endif

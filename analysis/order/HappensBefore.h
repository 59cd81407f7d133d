// Finds the warps whose steps could fall into another phase of a barrier.
//
// One schedule stands for all if happens-before forces each arrival and each
// wait into the phase that it had. Every warp keeps a vector clock, which
// barriers pass on. Where the clocks do not force a step, the warp that could
// be late is noted.

#ifndef CUDA_WARP_ANALYSIS_ORDER_HAPPENSBEFORE_H
#define CUDA_WARP_ANALYSIS_ORDER_HAPPENSBEFORE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace cuda_warp {

class HappensBefore {
public:
  explicit HappensBefore(unsigned Warps);

  void initialize(unsigned Warp, unsigned Barrier);
  void arrive(unsigned Warp, unsigned Barrier);
  void complete(unsigned Barrier);
  /// \p ByParity says that the wait names its phase by one bit.
  void pass(unsigned Warp, unsigned Barrier, bool ByParity);
  /// Whether all that completed the last phase happens before \p Warp's step.
  bool knowsLastPhase(unsigned Warp, unsigned Barrier);

  /// The warps that could make a difference by being late.
  llvm::SmallSetVector<unsigned, 8> Unordered;

private:
  using Clock = std::vector<uint32_t>;
  struct Epoch {
    unsigned Warp;
    uint32_t Time;
  };
  using Epochs = llvm::SmallVector<Epoch, 4>;

  struct Phases {
    /// What the arrivals knew, in this phase and in the last.
    Clock Open, Last;
    Epochs Arrivals, LastArrivals, EarlierArrivals;
    /// The waits that have passed since the last phase ended.
    Epochs Waits;
  };

  Phases &phasesOf(unsigned Barrier);
  void note(Epochs &List, unsigned Warp);
  void expectBefore(const Epochs &Steps, const Clock &Now);

  std::vector<Clock> Clocks;
  std::vector<Phases> Barriers;
};

} // namespace cuda_warp

#endif

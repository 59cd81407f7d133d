// Finds the barriers whose count does not fit the arrivals that meet at them.

#ifndef CUDA_WARP_ANALYSIS_ORDER_MISCOUNT_H
#define CUDA_WARP_ANALYSIS_ORDER_MISCOUNT_H

#include "analysis/order/Player.h"

namespace cuda_warp {

struct Miscount {
  enum Form : uint8_t {
    /// More arrivals than the count, which nothing keeps apart.
    Surplus,
    /// An mbarrier's first phase is awaited, and nobody is left to fill it.
    Shortage,
  } Kind;
  unsigned Target;
  struct Share {
    Move By;
    /// At a named barrier, a warp counts as 32.
    int64_t Arrivals;
  };
  std::vector<Share> Shares;

  int64_t arrivals() const;
};

/// A wait at a barrier that is never initialised stands for one whose end is
/// out of sight. What follows it adds to no surplus, and may fill any phase.
std::vector<Miscount> findMiscounts(Program Code);

} // namespace cuda_warp

#endif

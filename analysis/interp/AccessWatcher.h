// What a concrete run needs of the evaluator in order to see every access to
// shared memory, and what becomes of the values that were read.

#ifndef CUDA_WARP_ANALYSIS_INTERP_ACCESSWATCHER_H
#define CUDA_WARP_ANALYSIS_INTERP_ACCESSWATCHER_H

#include "analysis/domain/Value.h"
#include "analysis/interp/Memory.h"

namespace cuda_warp {

class AccessWatcher {
public:
  /// How a value is used. Arithmetic only passes it on.
  enum Use : uint8_t { Arithmetic = 0, Branch = 1, Output = 2, Other = 4 };
  virtual void use(const Value &Used, Use How) = 0;
  /// Whether \p Given, as an address, leads into shared memory.
  virtual bool isShared(const Term *Given) = 0;
  /// Notes that a call which is not walked is given \p Where.
  virtual void handOver(const Place &Where, bool MayWrite, Imprecision Why) = 0;
  /// Whether an address has been lost in this function or loop.
  virtual bool needs(SourceRef Code) const = 0;
  /// While it is muted, a run only follows the order.
  virtual void mute(bool Silent) = 0;

  bool IsMuted = false;
  /// Whether some reads are marked, as Value::Undefined.
  bool FollowsValues = false;
  /// Whether a loop may wait for what another thread stores.
  bool Spins = false;
  uint64_t Accesses = 0, Polls = 0;

protected:
  ~AccessWatcher() = default;
};

} // namespace cuda_warp

#endif

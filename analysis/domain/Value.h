// A term, with where it came from.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_VALUE_H
#define CUDA_WARP_ANALYSIS_DOMAIN_VALUE_H

#include "analysis/domain/Term.h"

namespace cuda_warp {

using Origins = uint8_t;
enum Origin : Origins {
  FromX = 1,
  FromYZ = 2,
  /// From %laneid or an election, which are right in any block shape.
  FromLane = 4,
  /// Decided by a test that took a value's second reading.
  Misread = 8,
  /// Combined across the lanes of a warp, so it is that warp's own result.
  Exchanged = 16,
  /// Computed from `threadIdx.x % 32`.
  LaneOfX = 32,
  /// Misread in a test that is more than a check against a run-time bound.
  Picked = 64,
  FromThread = FromX | FromYZ | FromLane,
};

/// Threads whose value came from a lane that took no part in a shuffle.
struct UndefinedLanes {
  /// For every input, and for some.
  ThreadSet Must, May;
  /// The shuffle's site.
  SourceRef Shuffle;
};

struct Value {
  const Term *T = nullptr;
  /// A second reading, where it differs: what the value would be if the thread
  /// index were another. Arithmetic carries it along, and comparisons take it
  /// in place of T. Only kernel/LinearReading gives a value one.
  const Term *SecondReading = nullptr;
  const UndefinedLanes *Undefined = nullptr;
  /// The comparison that made it Misread.
  SourceRef Test;
  Origins From = 0;

  Value() = default;
  Value(const Term *T, Origins From = 0) : T(T), From(From) {}

  /// The value as a comparison takes it.
  Value asTested() const {
    Value Tested = *this;
    if (SecondReading) {
      Tested.T = std::exchange(Tested.SecondReading, nullptr);
      Tested.From |= Misread;
    }
    return Tested;
  }
};

} // namespace cuda_warp

#endif

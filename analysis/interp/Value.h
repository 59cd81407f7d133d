// A term, with where it came from.

#ifndef CUDA_WARP_ANALYSIS_INTERP_VALUE_H
#define CUDA_WARP_ANALYSIS_INTERP_VALUE_H

#include "analysis/interp/Term.h"

namespace clang {
class Expr;
} // namespace clang

namespace cuda_warp {

struct CallPath;

using Origins = uint8_t;
enum Origin : Origins {
  FromX = 1,
  FromYZ = 2,
  /// From %laneid or an election, which are right in any block shape.
  FromLane = 4,
  /// Decided by a test of an x-only index that is not the block-linear one.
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
  ThreadSet Threads;
  const CallPath *Shuffle;
};

struct Value {
  const Term *T = nullptr;
  /// While threadIdx.x is read as the linear id: the value that the source
  /// really computes, if that differs.
  const Term *AsWritten = nullptr;
  const UndefinedLanes *Undefined = nullptr;
  /// The comparison that made it Misread.
  const clang::Expr *Test = nullptr;
  Origins From = 0;

  Value() = default;
  Value(const Term *T, Origins From = 0) : T(T), From(From) {}

  const Term *asWritten() const { return AsWritten ? AsWritten : T; }
  bool isMisread() const { return AsWritten || From & Misread; }
};

} // namespace cuda_warp

#endif

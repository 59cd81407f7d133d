// The conditions that let threads through to an event.

#ifndef CUDA_WARP_ANALYSIS_TRACE_GUARD_H
#define CUDA_WARP_ANALYSIS_TRACE_GUARD_H

#include "analysis/domain/Value.h"
#include "analysis/trace/CallPath.h"

namespace clang {
class Expr;
} // namespace clang

namespace cuda_warp {

/// A condition on the thread index that the active threads have passed.
struct Guard {
  const Guard *Outer;
  unsigned Depth;
  const clang::Expr *Condition;
  bool IsNegated;
  /// The provenance of the condition's value.
  Origins From;
  SourceRef Test;
  /// The call of the function that holds the condition.
  const CallPath *Frame;
  Cond Before, After;
  /// Whether code under it depends on y or z, and so may mean one per row.
  mutable bool GovernsRows = false;

  Value provenance() const {
    Value Provenance(nullptr, From);
    Provenance.Test = Test;
    return Provenance;
  }
};

inline unsigned depthOf(const Guard *Innermost) {
  return Innermost ? Innermost->Depth : 0;
}

} // namespace cuda_warp

#endif

// A variable, temporary or function that an address can point into.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_OBJECT_H
#define CUDA_WARP_ANALYSIS_DOMAIN_OBJECT_H

#include "analysis/domain/Value.h"
#include "llvm/ADT/STLExtras.h"

namespace cuda_warp {

/// A value in the bits [Begin, End) of an object.
struct Cell {
  uint64_t Begin, End;
  Value Content;
};
using Cells = llvm::SmallVector<Cell, 1>;

inline auto *firstEndingAfter(auto &Contents, uint64_t Bit) {
  return llvm::partition_point(
      Contents, [&](const Cell &Part) { return Part.End <= Bit; });
}

struct Object {
  enum Space : uint8_t { Local, Constant, Shared, Global, Function } Kind;
  /// Code that is not followed may write it from now on.
  bool HasEscaped = false;
  bool IsReadOnly = false;
  /// The threads that created it, and how many guards they were under.
  Cond Owners = Always;
  unsigned GuardDepth = 0;
  /// Rises in order of creation.
  unsigned Serial = 0;
  uint64_t Bits = 0;
  SourceRef Declaration;
  /// Sorted and disjoint. Bits without a cell are uninitialised.
  Cells Contents;

  /// Whether Contents says what it holds.
  bool isTracked() const {
    return (Kind == Local || Kind == Constant) && !HasEscaped;
  }
};

/// Marks the locals that \p T points to, and those that they point to.
void escape(const Term *T);
/// Whether \p T may be the address of a local.
bool pointsToLocal(const Term *T);

} // namespace cuda_warp

#endif

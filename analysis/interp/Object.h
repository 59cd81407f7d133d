// A variable, temporary or function that an address can point into.

#ifndef CUDA_WARP_ANALYSIS_INTERP_OBJECT_H
#define CUDA_WARP_ANALYSIS_INTERP_OBJECT_H

#include "analysis/interp/Value.h"
#include "llvm/ADT/STLExtras.h"

namespace clang {
class ValueDecl;
} // namespace clang

namespace cuda_warp {

struct Guard;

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
  /// Only the contents of the first two are tracked.
  enum Space : uint8_t { Local, Constant, Shared, Global, Function } Kind;
  /// Code that is not followed may write it from now on.
  bool HasEscaped = false;
  bool IsReadOnly = false;
  /// The threads that created it, and the guards that they were under.
  Cond Owners = Always;
  const Guard *Guards = nullptr;
  /// Rises in order of creation.
  unsigned Serial = 0;
  uint64_t Bits = 0;
  const clang::ValueDecl *Decl = nullptr;
  /// Sorted and disjoint. Bits without a cell are uninitialised.
  Cells Contents;

  bool isTracked() const { return Kind <= Constant && !HasEscaped; }
};

/// Marks the locals that \p T points to, and those that they point to.
void escape(const Term *T);

} // namespace cuda_warp

#endif

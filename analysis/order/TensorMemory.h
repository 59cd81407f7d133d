// The columns that one block has allocated (PTX ISA 9.7.16.7).

#ifndef CUDA_WARP_ANALYSIS_ORDER_TENSORMEMORY_H
#define CUDA_WARP_ANALYSIS_ORDER_TENSORMEMORY_H

#include "analysis/order/Hazard.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace cuda_warp {

struct TensorMemory {
  static constexpr uint32_t Columns = 512;

  struct Allocation {
    uint32_t Width;
    Accessor By;
  };
  /// By their first column.
  std::map<uint32_t, Allocation> Live;
  std::optional<Allocation> Latest;
  std::optional<Accessor> LastFree, Relinquished;

  /// The first place that has room for \p Width columns.
  std::optional<uint32_t> findRoom(uint32_t Width) const {
    uint32_t First = 0;
    for (const auto &[Begin, Taken] : Live)
      if (Begin < First + Width)
        First = Begin + Taken.Width;
    return First + Width <= Columns ? std::optional(First) : std::nullopt;
  }

  /// The first of the columns [Begin, End) that is not allocated.
  std::optional<uint32_t> firstMissing(uint32_t Begin, uint32_t End) const {
    for (const auto &[First, Taken] : Live)
      if (First <= Begin)
        Begin = std::max(Begin, First + Taken.Width);
    return Begin < End ? std::optional(Begin) : std::nullopt;
  }
};

} // namespace cuda_warp

#endif

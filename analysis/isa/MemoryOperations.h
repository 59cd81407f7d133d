// The instructions that touch shared or tensor memory, or that order or end
// such accesses without a barrier.

#ifndef CUDA_WARP_ANALYSIS_ISA_MEMORYOPERATIONS_H
#define CUDA_WARP_ANALYSIS_ISA_MEMORYOPERATIONS_H

#include "analysis/isa/Mnemonic.h"
#include <cstdint>
#include <optional>

namespace cuda_warp {

enum class MemoryOperation : uint8_t {
  Load,
  Store,
  Atomic,
  LoadMatrix,
  StoreMatrix,
  /// `cp.async`, and a bulk copy that belongs to a group.
  Copy,
  BulkStore,
  Wgmma,
  TensorMma,
  TensorLoad,
  TensorStore,
  Allocate,
  Free,
  Relinquish,
  Invalidate,
  EditTensorMap,
  CommitGroup,
  WaitForGroups,
  WaitForAll,
  ProxyFence,
  AwaitEarlierKernel,
};

std::optional<MemoryOperation> findMemoryOperation(const Mnemonic &Name);

/// Whether it has no access of its own.
inline bool onlyOrders(MemoryOperation Which) {
  using enum MemoryOperation;
  return Which == CommitGroup || Which == WaitForGroups ||
         Which == WaitForAll || Which == ProxyFence ||
         Which == AwaitEarlierKernel;
}

} // namespace cuda_warp

#endif

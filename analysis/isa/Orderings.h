// The instructions that make threads wait, or that end such a wait.

#ifndef CUDA_WARP_ANALYSIS_ISA_ORDERINGS_H
#define CUDA_WARP_ANALYSIS_ISA_ORDERINGS_H

#include "analysis/isa/Mnemonic.h"
#include <cstdint>

namespace cuda_warp {

struct Ordering {
  enum Form : uint8_t {
    InitMbarrier,
    Arrive,
    ArriveAndDrop,
    ExpectBytes,
    CompleteBytes,
    TestPhase,
    ArriveAfterCopies,
    Commit,
    BulkCopy,
    TensorCopy,
    AsyncStore,
    TryCancel,
    SyncAtBarrier,
    ReduceAtBarrier,
    ArriveAtBarrier,
    ArriveInCluster,
    WaitInCluster,
    ArriveInGrid,
    WaitInGrid,
    SyncWarp,
    SyncWarpgroup,
    SetRegisters,
    Allocate,
    Free,
  };
  static constexpr uint8_t None = UINT8_MAX;

  /// For Mnemonic::match().
  llvm::StringRef Spelling;
  Form Does;
  /// The places of these among the source operands. The mask of blocks is only
  /// there with `.multicast`.
  uint8_t Mbarrier = None, Count = None, Bytes = None, Blocks = None;
};

/// The row that matches the most words of \p Name, if any does.
const Ordering *findOrdering(const Mnemonic &Name);

} // namespace cuda_warp

#endif

// Who must execute an instruction.

#ifndef CUDA_WARP_ANALYSIS_ISA_CONTRACT_H
#define CUDA_WARP_ANALYSIS_ISA_CONTRACT_H

#include <cstdint>

namespace cuda_warp {

enum class Contract : uint8_t {
  OneWarp,
  OneThread,
  OncePerObject,
  WholeWarps,
  WholeWarpgroups,
  MaskedLanes,
  BlockBarrier,
  NamedBarrier,
  ClusterBarrier,
  /// Every thread of each group of warps that a library synchronises.
  WholeTiles,
  /// Any threads, as long as they add up to the mbarrier's count.
  Arrival,
  /// The threads that a block primitive was declared for.
  DeclaredBlock,
  /// A store to shared memory: one value per slot.
  OneValuePerSlot,
  None,
};

/// Whether the contract picks threads out, so that it is also wrong for no
/// thread to run the instruction.
constexpr bool namesParticipants(Contract Rule) {
  return Rule == Contract::OneWarp || Rule == Contract::OneThread ||
         Rule == Contract::OncePerObject || Rule == Contract::WholeWarps ||
         Rule == Contract::WholeWarpgroups;
}

} // namespace cuda_warp

#endif

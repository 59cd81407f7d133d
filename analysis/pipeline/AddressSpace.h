// Numbers for the addresses of shared and global memory.
//
// Pipelines align, mask and map their addresses, so these look as the
// hardware's do: bits 24 to 27 of a shared address hold its block's rank in the
// cluster.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_ADDRESSSPACE_H
#define CUDA_WARP_ANALYSIS_PIPELINE_ADDRESSSPACE_H

#include "analysis/report/Order.h"
#include "analysis/witness/RoundWitness.h"

namespace cuda_warp {

struct SharedAddress {
  unsigned Rank;
  uint32_t Offset;

  static std::optional<SharedAddress> decode(int64_t Address) {
    if (Address >> 28 != Window >> 28)
      return std::nullopt;
    return SharedAddress{unsigned(Address >> 24 & 15),
                         uint32_t(Address & 0xff'ffff)};
  }
  int64_t encode() const { return Window | int64_t(Rank & 15) << 24 | Offset; }

private:
  static constexpr int64_t Window = 1 << 30;
};

/// A pointer argument's memory, or a global variable's.
inline int64_t regionOf(int64_t Address) { return Address >> PointerShift; }

class AddressSpace {
public:
  uint32_t offsetOf(const clang::VarDecl *Shared);
  int64_t addressOf(const clang::VarDecl *Global);

  /// Where the variable that holds \p Offset ends.
  uint32_t endOfVariableAt(uint32_t Offset) const;
  BarrierName nameOf(Barrier At) const;

private:
  llvm::DenseMap<const clang::Decl *, int64_t> Places;
  std::map<uint32_t, const clang::VarDecl *> SharedVariables;
  uint32_t StaticEnd = 0;
};

} // namespace cuda_warp

#endif

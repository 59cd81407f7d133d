// An address in the shared memory of a cluster.
//
// Pipelines align, mask and map their addresses, so these look as the
// hardware's do: bits 24 to 27 hold the block's rank in the cluster.

#ifndef CUDA_WARP_ANALYSIS_ORDER_SHAREDADDRESS_H
#define CUDA_WARP_ANALYSIS_ORDER_SHAREDADDRESS_H

#include <cstdint>
#include <optional>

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

} // namespace cuda_warp

#endif

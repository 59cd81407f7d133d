// The numbers that roles hand to one another through shared memory.

#ifndef CUDA_WARP_ANALYSIS_ORDER_SHAREDMEMORY_H
#define CUDA_WARP_ANALYSIS_ORDER_SHAREDMEMORY_H

#include "llvm/ADT/Sequence.h"
#include <cstdint>
#include <map>
#include <optional>

namespace cuda_warp {

class SharedMemory {
public:
  void store(unsigned Block, uint32_t Offset, unsigned Size, uint64_t Content) {
    for (unsigned Index : llvm::seq(Size))
      Bytes[{Block, Offset + Index}] = Content >> Index * 8;
  }

  void forget(unsigned Block, uint32_t Offset, unsigned Size) {
    Bytes.erase(Bytes.lower_bound({Block, Offset}),
                Bytes.lower_bound({Block, Offset + Size}));
  }

  /// Fails unless every byte is known.
  std::optional<uint64_t> load(unsigned Block, uint32_t Offset,
                               unsigned Size) const {
    uint64_t Content = 0;
    for (unsigned Index : llvm::seq(Size)) {
      auto Found = Bytes.find({Block, Offset + Index});
      if (Found == Bytes.end())
        return std::nullopt;
      Content |= uint64_t(Found->second) << Index * 8;
    }
    return Content;
  }

private:
  std::map<std::pair<unsigned, uint32_t>, uint8_t> Bytes;
};

} // namespace cuda_warp

#endif

// Numbers for the addresses of shared and global memory.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_ADDRESSSPACE_H
#define CUDA_WARP_ANALYSIS_PIPELINE_ADDRESSSPACE_H

#include "analysis/isa/Matrices.h"
#include "analysis/order/SharedAddress.h"
#include "analysis/report/Order.h"
#include "analysis/witness/RoundWitness.h"

namespace cuda_warp {

/// A pointer argument's memory, or a global variable's.
inline int64_t regionOf(int64_t Address) { return Address >> PointerShift; }
/// Above those of the arguments.
constexpr int64_t FirstGlobalRegion = 1 << 16;

class AddressSpace {
public:
  uint32_t offsetOf(const clang::VarDecl *Shared);
  int64_t addressOf(const clang::VarDecl *Global);

  /// The bytes of the variable that holds \p Offset, if one does.
  std::optional<ByteRange> variableAt(uint32_t Offset) const;
  /// The offset that a matrix descriptor's few bits of address stand for.
  uint32_t offsetInWindow(uint32_t Low) const;
  /// All shared memory.
  static ByteRange everything();
  /// As in "tile[3][5]". Where no element starts there, the variable and the
  /// bytes into it.
  std::pair<std::string, std::optional<uint32_t>>
  elementAt(uint32_t Offset) const;
  BarrierName nameOf(Barrier At) const;

private:
  llvm::DenseMap<const clang::Decl *, int64_t> Places;
  struct Variable {
    const clang::VarDecl *Decl;
    uint32_t Size;
  };
  std::map<uint32_t, Variable> SharedVariables;
  uint32_t StaticBytes = 0;
};

} // namespace cuda_warp

#endif

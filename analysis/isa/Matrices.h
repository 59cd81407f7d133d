// Where the operands of the matrix instructions lie (PTX ISA 9.7.15.5.1 and
// 9.7.16.4).

#ifndef CUDA_WARP_ANALYSIS_ISA_MATRICES_H
#define CUDA_WARP_ANALYSIS_ISA_MATRICES_H

#include "analysis/isa/Mnemonic.h"
#include <cstdint>

namespace cuda_warp {

struct MatrixShape {
  unsigned M = 0, N = 0, K = 0;
};

/// From a word such as "m64n128k16". What it does not give is zero.
MatrixShape shapeIn(llvm::StringRef Text);

struct ByteRange {
  uint32_t Begin, Size;
};

/// A descriptor keeps only this much of an address.
constexpr uint32_t DescriptorWindow = 1 << 18;
inline uint32_t startOf(uint64_t Descriptor) {
  return Descriptor * 16 % DescriptorWindow;
}

/// The part of an operand that one instruction, or one warp of it, reads.
struct MatrixOperand {
  uint64_t Descriptor;
  /// Along M or N.
  unsigned FirstRow, Rows;
  unsigned ElementBytes;
  /// Whether M or N is the contiguous axis, and not K.
  bool IsTransposed;
};

/// Within the descriptor's window, in whole swizzle patterns.
llvm::SmallVector<ByteRange, 2> rangesOf(const MatrixOperand &Matrix);

/// The instruction descriptor of `tcgen05.mma`.
struct MmaDescriptor {
  explicit MmaDescriptor(uint32_t Bits)
      : M((Bits >> 24 & 31) << 4), N((Bits >> 17 & 63) << 3),
        TransposesA(Bits >> 15 & 1), TransposesB(Bits >> 16 & 1) {}
  unsigned M, N;
  bool TransposesA, TransposesB;
};

/// How many columns a `tcgen05.ld` or `tcgen05.st` spans from its address.
unsigned columnsOf(const Mnemonic &Name);

/// The number in a qualifier such as ".x4", or one.
unsigned repeatsOf(const Mnemonic &Name);

} // namespace cuda_warp

#endif

// Integers of any width up to 64 bits, and the operations on them.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_INTEGERS_H
#define CUDA_WARP_ANALYSIS_DOMAIN_INTEGERS_H

#include <cstdint>

namespace cuda_warp {

struct IntType {
  uint8_t Width = 64;
  bool IsSigned = false;

  /// \p Bits as a value of this type, extended to 64 bits.
  int64_t wrap(uint64_t Bits) const {
    unsigned Spare = 64 - Width;
    return IsSigned ? int64_t(Bits << Spare) >> Spare : Bits << Spare >> Spare;
  }
};
constexpr IntType Word{32, false}, SignedWord{32, true}, AddressType{64, false};

enum class Arith : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  // These ignore their second operand.
  Convert,
  PopCount,
  LeadingZeros,
  TrailingZeros,
  /// The bits from the second operand's position up.
  Extract,
};

/// Undefined cases give zero: they also arise in threads that are not active.
int64_t compute(Arith Op, int64_t A, int64_t B, IntType Type);

enum class Relation : uint8_t { EQ, NE, LT, LE, GT, GE };

} // namespace cuda_warp

#endif

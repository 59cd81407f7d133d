#include "analysis/domain/Integers.h"
#include "llvm/Support/ErrorHandling.h"
#include <algorithm>
#include <bit>

namespace cuda_warp {

int64_t compute(Arith Op, int64_t A, int64_t B, IntType Type) {
  uint64_t L = A, R = B, Bits = IntType{Type.Width, false}.wrap(A);
  auto IsLess = [&] { return Type.IsSigned ? A < B : L < R; };
  switch (Op) {
  case Arith::Add:
    return Type.wrap(L + R);
  case Arith::Sub:
    return Type.wrap(L - R);
  case Arith::Mul:
    return Type.wrap(L * R);
  case Arith::Div:
    if (!B || (Type.IsSigned && B == -1))
      return Type.wrap(L * R);
    return Type.IsSigned ? A / B : L / R;
  case Arith::Rem:
    if (!B || (Type.IsSigned && B == -1))
      return 0;
    return Type.IsSigned ? A % B : L % R;
  case Arith::Shl:
    return R < Type.Width ? Type.wrap(L << R) : 0;
  case Arith::Shr:
    if (Type.IsSigned)
      return A >> std::min<uint64_t>(R, 63);
    return R < Type.Width ? Bits >> R : 0;
  case Arith::And:
    return Type.wrap(L & R);
  case Arith::Or:
    return Type.wrap(L | R);
  case Arith::Xor:
    return Type.wrap(L ^ R);
  case Arith::Min:
    return IsLess() ? A : B;
  case Arith::Max:
    return IsLess() ? B : A;
  case Arith::Convert:
    return Type.wrap(L);
  case Arith::PopCount:
    return std::popcount(Bits);
  case Arith::LeadingZeros:
    return std::countl_zero(Bits) - (64 - Type.Width);
  case Arith::TrailingZeros:
    return Bits ? std::countr_zero(Bits) : Type.Width;
  case Arith::Extract:
    return Type.wrap(A >> std::min<uint64_t>(R, 63));
  }
  llvm_unreachable("every operation is computed");
}

} // namespace cuda_warp

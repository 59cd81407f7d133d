// Why a value is not known.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_IMPRECISION_H
#define CUDA_WARP_ANALYSIS_DOMAIN_IMPRECISION_H

#include <cstdint>

namespace cuda_warp {

enum class Imprecision : uint8_t {
  RunTimeValue,
  Memory,
  Loop,
  EscapedLocal,
  OpaqueCode,
  SkippedCall,
  /// It tells which lanes run together, and a test of that can rule out the
  /// very divergence that a fault needs.
  ActiveMask,
};

/// A value with several causes keeps the one of the highest rank.
constexpr unsigned rankOf(Imprecision Cause) {
  switch (Cause) {
  case Imprecision::RunTimeValue:
    return 0;
  case Imprecision::Memory:
    return 1;
  case Imprecision::Loop:
    return 2;
  case Imprecision::EscapedLocal:
    return 3;
  case Imprecision::OpaqueCode:
    return 4;
  case Imprecision::SkippedCall:
    return 5;
  case Imprecision::ActiveMask:
    return 6;
  }
  return 0;
}

constexpr Imprecision dominant(Imprecision A, Imprecision B) {
  return rankOf(A) < rankOf(B) ? B : A;
}

/// Whether a pointer that is unknown for this reason may point to a local.
constexpr bool mayHideLocal(Imprecision Cause) {
  return rankOf(Cause) >= rankOf(Imprecision::EscapedLocal);
}

} // namespace cuda_warp

#endif

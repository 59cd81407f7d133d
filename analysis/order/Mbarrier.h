// The state of an mbarrier object (PTX ISA 9.7.13.15).

#ifndef CUDA_WARP_ANALYSIS_ORDER_MBARRIER_H
#define CUDA_WARP_ANALYSIS_ORDER_MBARRIER_H

#include <cstdint>

namespace cuda_warp {

struct MbarrierState {
  bool IsInitialized = false;
  /// Whether a copy of unknown size has landed in this phase. It is taken to
  /// bring what was announced.
  bool HasUnknownBytes = false;
  /// The arrivals that each phase needs, and those that this one still does.
  int64_t Count = 0, Pending = 0;
  int64_t AnnouncedBytes = 0, DeliveredBytes = 0;
  /// The phase in progress.
  unsigned Phase = 0;
  unsigned CopiesInFlight = 0;

  bool lacksBytes() const {
    return HasUnknownBytes ? CopiesInFlight : AnnouncedBytes != DeliveredBytes;
  }

  /// The hardware keeps one bit of the phase, so a wait cannot tell the last
  /// phase from any other of its parity.
  bool hasCompleted(bool Parity) const {
    return IsInitialized && Phase % 2 != Parity;
  }

  /// Starts the next phase, if this one has all that it needs.
  bool advance() {
    if (Pending || lacksBytes())
      return false;
    ++Phase;
    Pending = Count;
    AnnouncedBytes = DeliveredBytes = 0;
    HasUnknownBytes = false;
    return true;
  }
};

} // namespace cuda_warp

#endif

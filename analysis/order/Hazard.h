// A race, or a use of something outside its life.

#ifndef CUDA_WARP_ANALYSIS_ORDER_HAZARD_H
#define CUDA_WARP_ANALYSIS_ORDER_HAZARD_H

#include "analysis/domain/ThreadSet.h"
#include "analysis/order/Access.h"
#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace cuda_warp {

enum class HazardKind : uint8_t {
  Race,
  UnfencedWrite,
  EarlyResult,
  EarlyLaunch,
  WarpSlotIndex,
  MbarrierNotVisible,
  MbarrierInUse,
  AddressNotPublished,
  FreedInUse,
  NotAllocated,
  ForeignLanes,
  WrongFree,
  Leak,
  PermitGivenUp,
  WiderAllocation,
  PeerNotStarted,
  BlockGone,
  Unwritten,
  /// These four are about an operand, which is in Hazard::Number.
  CountOutOfRange,
  ColumnsOutOfRange,
  BarrierOutOfRange,
  Misaligned,
};

/// Whether it belongs to cuda-warp-race, and not to cuda-warp-lifetime.
constexpr bool isRace(HazardKind Kind) {
  using enum HazardKind;
  return Kind == Race || Kind == UnfencedWrite || Kind == EarlyResult ||
         Kind == EarlyLaunch || Kind == WarpSlotIndex;
}

/// One thread's part in a hazard.
struct Accessor {
  unsigned Block = 0, Thread = 0;
  const CallPath *Site = nullptr;
  Access::Form Kind = Access::Read;
  Agent By = Agent::Thread;
};

/// Executions of a read, by some lanes of one warp.
struct SuspectRead {
  unsigned Access, Warp;
  uint32_t Lanes;
};

struct Hazard {
  HazardKind Kind = HazardKind::Race;
  Accessor At;
  /// The other access, if there is one.
  std::optional<Accessor> Earlier;
  Space In = Space::Shared;
  /// Whose memory it is, and the byte or the column there.
  unsigned Owner = 0;
  uint32_t Offset = 0;
  /// What was given, and what would have been right.
  int64_t Number = 0, Expected = 0;
  /// If there are any, it is harmless unless one of these values is used.
  std::vector<SuspectRead> Reads;

  bool isWithinWarp() const {
    return Earlier && Earlier->By == Agent::Thread &&
           Earlier->Block == At.Block &&
           Earlier->Thread / WarpSize == At.Thread / WarpSize;
  }
  /// What two hazards share if they are one fault of the source.
  auto key() const {
    const CallPath *Other = Earlier ? Earlier->Site : nullptr;
    return std::tuple(Kind, std::min(At.Site, Other, std::less()),
                      std::max(At.Site, Other, std::less()));
  }
};

} // namespace cuda_warp

#endif

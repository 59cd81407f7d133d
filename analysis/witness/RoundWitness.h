// Finds an allowed input of a launch in which the free sizes are round.
//
// Authors rely on conditions that they never write down, such as whole tiles.
// So every free integer of the host gets one round number, and only those that
// fail a test of the host's get another.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_ROUNDWITNESS_H
#define CUDA_WARP_ANALYSIS_WITNESS_ROUNDWITNESS_H

#include "analysis/witness/ArgumentPart.h"
#include "analysis/witness/LaunchPoints.h"

namespace cuda_warp {

/// Each pointer argument gets addresses of its own, which differ in these bits.
constexpr unsigned PointerShift = 40;
/// What batches and the like get where a large size has to stay affordable.
constexpr int64_t FewBatches = 2;

using Extents3 = std::array<int64_t, 3>;

/// An array of structs in which ranges begin. Those members hold zero.
struct RangeTable {
  uint64_t Stride;
  /// The names of the members, by their bytes.
  std::map<uint64_t, std::string> Starts;
};

struct LaunchInput {
  std::vector<KnownArgument> Arguments;
  /// The scalars that were lost on the way, in code that was too long to
  /// follow.
  std::vector<KnownArgument> Lost;
  /// The names of the pointers to rising offsets, by their bits from
  /// PointerShift on.
  std::map<int64_t, std::string> OffsetTables;
  std::map<int64_t, RangeTable> RangeTables;
  /// Zero for an extent that is not known.
  Extents3 Grid{}, Block{}, Cluster{1, 1, 1};
  bool HasCluster = false;
  bool HasEmptyGrid = false;
  /// Whether the kernel may start before the one before it has ended.
  bool Overlaps = false;
  /// Whether any number was chosen, and not computed from the program's own.
  bool HasFreeInputs = false;
  /// Whether any of those counts batches or the like, and whether they are few.
  bool HasMultipliers = false, HasFewBatches = false;
  /// What a reader needs in order to repeat it.
  std::vector<std::pair<std::string, int64_t>> Shown;

  int64_t clusterSize() const { return Cluster[0] * Cluster[1] * Cluster[2]; }
  BlockShape shape() const {
    return {unsigned(Block[0]), unsigned(Block[1]), unsigned(Block[2])};
  }
};

struct RoundNumbers {
  int64_t Size;
  bool HasFewBatches = false;
};

/// \p Pinned is a kernel argument that must have another number.
std::optional<LaunchInput> roundInputOf(const LaunchPoint &Point,
                                        const FunctionInfo &Kernel,
                                        LaunchPoints &Points,
                                        RoundNumbers Round,
                                        std::optional<KnownArgument> Pinned);

} // namespace cuda_warp

#endif

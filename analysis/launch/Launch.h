// A kernel with a block shape: what one evaluation starts from.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_LAUNCH_H
#define CUDA_WARP_ANALYSIS_LAUNCH_LAUNCH_H

#include "analysis/interp/Evaluator.h"

namespace cuda_warp {

/// Bits of a kernel's parameter that hold a run-time extent of its block.
struct ExtentArgument {
  unsigned Parameter;
  uint64_t Begin, End;
  unsigned Axis;
  bool operator==(const ExtentArgument &) const = default;
};

struct Launch {
  /// Null when the kernel is a run-time value.
  const FunctionInfo *Kernel;
  ShapeSource Source;
  std::vector<KnownArgument> Known;
  std::vector<AlignedArgument> Aligned;
  std::vector<ExtentArgument> Extents;
  /// For each axis, the powers of two that tests in the host code rule out,
  /// or-ed together.
  std::array<unsigned, 3> Excluded{};
  /// For each axis, how many low bits of the extent are known to be zero.
  std::array<unsigned, 3> LowZeroBits{};
  /// Whether the shape is only one value that a run-time extent can take, as in
  /// a case of `switch (threads)`.
  bool IsOneOfMany = false;
  /// Whether no launch of the kernel is in sight, here or in another unit.
  bool IsOnlyDeclared = false;
  /// Whether it may be a programmatic dependent launch.
  bool MayOverlap = false;
  /// What the configuration says of such a launch.
  LaunchShape Grid, Cluster;
};

/// The shapes to judge a launch with: its own if that is exact, and otherwise a
/// few that stand in for its run-time extents. The first is the one to show.
llvm::SmallVector<BlockShape, 3> standInShapesOf(const Launch &L);
/// Every shape that a launch with run-time extents can have. Empty if they are
/// too many to try.
std::vector<BlockShape> everyShapeOf(const Launch &L);
/// The arguments that are known when the block has \p Shape.
std::vector<KnownArgument> argumentsOf(const Launch &L, BlockShape Shape);
/// The most threads that `__launch_bounds__` allows.
unsigned threadLimitOf(const clang::FunctionDecl *Kernel);

} // namespace cuda_warp

#endif

// What the symbolic walk of a kernel tells a concrete run.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_OUTLINE_H
#define CUDA_WARP_ANALYSIS_PIPELINE_OUTLINE_H

#include "analysis/kernel/Run.h"

namespace cuda_warp {

struct Outline {
  Outline(Run &Walk, const FunctionInfo &Kernel);

  /// Whether it has more than `__syncthreads`, whose order needs no run.
  bool CanHang = false;
  bool HasMbarriers = false, UsesTokens = false, UsesCluster = false;
  bool AllocatesTensorMemory = false;
  /// For each test of a phase: whether a loop repeats it until it succeeds.
  llvm::DenseMap<const CallPath *, bool> Waits;
  /// The undecided sites that can be judged one execution at a time.
  llvm::DenseSet<const CallPath *> OpenSites;
  /// The functions on the way to those sites, and to any synchronisation that a
  /// function pointer hides.
  llvm::DenseSet<const void *> Entered;
  /// Warps that wait at the same places have the same number here.
  std::array<size_t, MaxWarps> Roles{};
  /// Arguments with the numbers that its synchronisation tests them for.
  std::vector<KnownArgument> Modes;
  /// Whether it tests a value from memory as a flag, and not as a count.
  bool TestsFlags = false;
};

} // namespace cuda_warp

#endif

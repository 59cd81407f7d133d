// What the order of a kernel has turned out to depend on.
//
// Most of a kernel computes data, and a run skips all that it can. When it
// finds that an unknown decides a synchronisation, it notes where that came
// from, and the next attempt follows it.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_NEEDS_H
#define CUDA_WARP_ANALYSIS_PIPELINE_NEEDS_H

#include "analysis/interp/Evaluator.h"
#include <set>

namespace cuda_warp {

struct Needs {
  /// The functions and loops to walk to their end.
  llvm::DenseSet<const void *> Code;
  /// The same, for the sake of an address. A run goes on without these.
  llvm::DenseSet<const void *> Addresses;
  /// The pieces of shared memory whose contents are kept.
  static constexpr uint32_t ChunkBytes = 256;
  std::set<uint32_t> SharedChunks;
  /// Whether each warp is evaluated apart from those that share its role.
  bool SplitsRoles = false;

  /// The regions of global memory, the arguments and the grid that get numbers
  /// which the program did not give them.
  std::set<int64_t> Regions;
  std::set<KnownArgument> Arguments;
  bool GuessesGrid = false;

  size_t guesses() const {
    return Regions.size() + Arguments.size() + GuessesGrid;
  }
  size_t size() const {
    return Code.size() + SharedChunks.size() + SplitsRoles + guesses();
  }

  bool keeps(uint32_t Offset, uint32_t Bytes = 1) const {
    auto Next = SharedChunks.lower_bound(Offset / ChunkBytes);
    return Next != SharedChunks.end() && *Next * ChunkBytes < Offset + Bytes;
  }
};

} // namespace cuda_warp

#endif

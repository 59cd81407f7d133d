// Chooses the lines of a unit that the command line precompiles: those up to
// the last #include that brings megabytes. The user's small headers after it
// can then change, or differ between units, without a new image.

#ifndef CUDA_WARP_TOOLS_PROJECT_HEAVYHEAD_H
#define CUDA_WARP_TOOLS_PROJECT_HEAVYHEAD_H

#include "tools/nvcc/IncludeScanner.h"
#include "tools/project/Store.h"
#include "tools/unit/Image.h"

namespace cuda_warp {

class HeadWeigher {
public:
  explicit HeadWeigher(const Store &Shelf) : Shelf(Shelf) {}

  /// How many of the leading directives to precompile; none for a light unit.
  unsigned countHeavyLines(const Unit &Source, llvm::vfs::FileSystem &Files);

private:
  const Store &Shelf;
  IncludeScanner Scanner;
};

/// The first \p Lines directives. If all are #include lines, units that have
/// the same ones get the same head.
std::optional<Head> headOf(const Unit &Source, unsigned Lines,
                           llvm::vfs::FileSystem &Files);

} // namespace cuda_warp

#endif

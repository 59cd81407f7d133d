// Finds the kernels whose definition and launch lie in different units.

#ifndef CUDA_WARP_TOOLS_PROJECT_LINKS_H
#define CUDA_WARP_TOOLS_PROJECT_LINKS_H

#include "tools/unit/Result.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_warp {

/// The unqualified names of the kernels that lack their definition or their
/// launch in \p Units.
llvm::StringSet<> findLooseEnds(llvm::ArrayRef<const LintResult *> Units);

/// Whether one of \p Names stands as a word in the text of \p File.
bool namesAny(llvm::StringRef File, const llvm::StringSet<> &Names);

} // namespace cuda_warp

#endif

// Precompiles the CUDA headers that clang includes ahead of every unit, which
// are half the parse of an ordinary one.

#ifndef CUDA_WARP_TOOLS_PROJECT_PRELUDE_H
#define CUDA_WARP_TOOLS_PROJECT_PRELUDE_H

#include "tools/project/Inputs.h"
#include "tools/project/Store.h"

namespace cuda_warp {

/// Equal for the units that can share a prelude.
std::string preludeKey(const Unit &Source, Architecture Target);

/// Makes \p Invocation load the prelude, if \p Shelf has it or \p MayBuild
/// lets it be built now. Returns the file system to parse with.
FileSystemRef
usePrelude(clang::CompilerInvocation &Invocation, const Unit &Source,
           Architecture Target,
           const llvm::IntrusiveRefCntPtr<RecordingFileSystem> &Disk,
           const Store &Shelf, bool MayBuild);

} // namespace cuda_warp

#endif

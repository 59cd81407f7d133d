// The CUDA headers that clang includes ahead of every unit, which are half the
// parse of an ordinary one. Units with different flags can share their image.

#ifndef CUDA_WARP_TOOLS_PROJECT_PRELUDE_H
#define CUDA_WARP_TOOLS_PROJECT_PRELUDE_H

#include "tools/project/Precompiled.h"

namespace cuda_warp {

/// The unit without what is its own: source, include folders and macros.
Unit preludeOf(const Unit &Source);

/// Whether one of the unit's own folders hides a header of the prelude.
bool isShadowed(const Precompiled &Prelude,
                const clang::CompilerInvocation &Invocation, const Unit &Source,
                RecordingFileSystem &Disk);

} // namespace cuda_warp

#endif

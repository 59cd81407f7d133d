// Tells which of a command's architectures give the same code, so that a build
// for nine of them is not parsed nine times.

#ifndef CUDA_WARP_TOOLS_PROJECT_VARIANTS_H
#define CUDA_WARP_TOOLS_PROJECT_VARIANTS_H

#include "tools/unit/Parse.h"

namespace cuda_warp {

/// Sets \p Mentioned if a file of the unit, past clang's own CUDA headers,
/// names an architecture macro. If none does, all architectures are alike.
void watchForArchitectureMacros(clang::Preprocessor &PP, bool &Mentioned);

/// Whether a -D flag expands to an architecture macro.
bool flagsMentionArchitecture(const Unit &Source);

/// A hash of the unit's tokens after preprocessing, past clang's CUDA headers.
uint64_t hashTokens(const clang::CompilerInvocation &Invocation,
                    FileSystemRef Files);

} // namespace cuda_warp

#endif

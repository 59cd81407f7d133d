// Runs clang on a translated command.

#ifndef CUDA_WARP_TOOLS_UNIT_PARSE_H
#define CUDA_WARP_TOOLS_UNIT_PARSE_H

#include "tools/nvcc/Translate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace cuda_warp {

using FileSystemRef = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// The disk as seen from a command's folder, whatever the process's own is.
FileSystemRef diskFrom(llvm::StringRef Directory);

/// \p Files must have the unit's folder as its working directory.
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
makeInvocation(const Unit &Source, Architecture Target, FileSystemRef Files);

/// Runs \p Action on a copy of \p Invocation. False if it could not start.
bool runAction(clang::FrontendAction &Action,
               const clang::CompilerInvocation &Invocation, FileSystemRef Files,
               clang::DiagnosticConsumer &Diagnostics);

} // namespace cuda_warp

#endif

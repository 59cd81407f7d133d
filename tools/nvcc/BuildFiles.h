// Gets the compile commands out of the files that builds leave behind.

#ifndef CUDA_WARP_TOOLS_NVCC_BUILDFILES_H
#define CUDA_WARP_TOOLS_NVCC_BUILDFILES_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

/// \p Path is absolute, and names a *.ninja, a compilation database, or a *.py
/// that \p Python runs.
llvm::Expected<std::vector<clang::tooling::CompileCommand>>
readCommands(llvm::StringRef Path, llvm::StringRef Python);

/// The build.ninja of \p Folder, or else those of the folders below it.
std::vector<std::string> findNinjaFiles(llvm::StringRef Folder);

/// Runs a program, which may be on PATH, and gives its standard output.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> Command);

} // namespace cuda_warp

#endif

// Reads compiler flags, spelled for nvcc or for clang, down to what they mean
// for the parse of device code.

#ifndef CUDA_WARP_TOOLS_NVCC_FLAGS_H
#define CUDA_WARP_TOOLS_NVCC_FLAGS_H

#include "tools/nvcc/Architecture.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_warp {

enum class FlagSyntax {
  /// Nvcc's meaning where it has one, and otherwise clang's.
  Nvcc,
  Clang,
  /// As clang's, but an unknown flag is passed over.
  Host,
};

struct ParsedFlags {
  /// The flags that change the parse, as clang spells them, in order. An
  /// option and its value are two words.
  std::vector<std::string> ForClang;
  std::vector<Architecture> Architectures;
  /// The value of an -arch that names no single one: all, all-major or native.
  std::string ArchitectureSet;
  std::string Standard, CudaPath, Output;
};

/// Options files are read from \p Files, relative to \p Directory.
llvm::Expected<ParsedFlags> parseFlags(llvm::ArrayRef<std::string> Words,
                                       FlagSyntax Syntax,
                                       llvm::StringRef Directory,
                                       llvm::vfs::FileSystem &Files);

/// Splits text into words as a POSIX shell does, with no expansion.
std::vector<std::string> splitWords(llvm::StringRef Text);

} // namespace cuda_warp

#endif

// Reads the preprocessor directives at the top of a file.

#ifndef CUDA_WARP_TOOLS_PROJECT_DIRECTIVES_H
#define CUDA_WARP_TOOLS_PROJECT_DIRECTIVES_H

#include "clang/Basic/LangOptions.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_warp {

struct Directive {
  size_t Offset = 0, End = 0;
  llvm::StringRef Keyword;
  /// The first token after the keyword, and all the text from there on.
  llvm::StringRef Word, Rest;
};

/// Those that stand before the first token of code. \p Text ends with a null.
std::vector<Directive> leadingDirectives(llvm::StringRef Text,
                                         const clang::LangOptions &Language);

/// Those of them that an image may stand for.
std::vector<Directive> precompilableDirectives(llvm::StringRef Text);

/// The header's name at the start of \p Text, with its delimiters. One that is
/// found beside \p Includer becomes absolute, to mean the same in any file.
std::string includedName(llvm::StringRef Text, llvm::StringRef Includer,
                         llvm::vfs::FileSystem &Files);

} // namespace cuda_warp

#endif

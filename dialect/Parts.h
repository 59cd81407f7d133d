// The pieces that installDialect puts together.

#ifndef CUDA_WARP_DIALECT_PARTS_H
#define CUDA_WARP_DIALECT_PARTS_H

#include "dialect/Dialect.h"

namespace cuda_warp {

/// Macro definitions that route __shared__ through an attribute of our own.
llvm::StringRef sharedMemoryMacros();

/// Sets the macros by which headers tell nvcc from clang.
void adjustMacros(clang::Preprocessor &PP);

/// Supplies the tokens that nvcc lets code leave out.
void supplyMissingTokens(clang::CompilerInstance &Compiler,
                         const Repairs *Learned,
                         std::vector<std::string> Instantiations);

/// The tokens of \p Text, as if a macro at \p Loc had expanded to them.
std::vector<clang::Token> tokensOf(llvm::StringRef Text,
                                   clang::SourceLocation Loc,
                                   clang::Preprocessor &PP);

/// Declarations that take the addresses of those \p Instantiations whose
/// templates have been parsed.
std::vector<clang::Token>
instantiatingTokens(clang::CompilerInstance &Compiler,
                    llvm::ArrayRef<std::string> Instantiations);

/// Hides the errors that leave the AST whole, and notes the repairable ones.
void filterErrors(clang::CompilerInstance &Compiler, Repairs *Learned);

} // namespace cuda_warp

#endif

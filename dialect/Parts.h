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
void supplyMissingTokens(clang::Preprocessor &PP, const Repairs *Learned);

/// Hides the errors that leave the AST whole, and notes the repairable ones.
void filterErrors(clang::Preprocessor &PP, Repairs *Learned);

} // namespace cuda_warp

#endif

// How the dialect marks, for the analysis, what clang's AST has no node for.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_DIALECTMARKS_H
#define CUDA_WARP_ANALYSIS_SOURCE_DIALECTMARKS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_warp {

/// Stands for nvcc's "C", whose operand is text to paste into the instruction.
constexpr llvm::StringLiteral PastedTextConstraint = "X";

/// Annotates a kernel with `__block_size__`, and holds its cluster's extents.
constexpr llvm::StringLiteral BlockSizeAnnotation = "cuda_warp_block_size";

/// With the number of a configured instantiation, it names a namespace whose
/// one variable points to that kernel.
constexpr llvm::StringLiteral InstantiationPrefix =
    "__cuda_warp_instantiation_";

} // namespace cuda_warp

#endif

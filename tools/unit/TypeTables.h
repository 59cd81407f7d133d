// Clang keeps its types in chained hash tables, two to a bucket, and hashes a
// type again to compare it. That is a tenth of the parse of a heavy unit.

#ifndef CUDA_WARP_TOOLS_UNIT_TYPETABLES_H
#define CUDA_WARP_TOOLS_UNIT_TYPETABLES_H

#include "clang/AST/ASTContext.h"

namespace cuda_warp {

/// Grows the busiest tables early, so that their chains stay short.
void loosenTypeTables(clang::ASTContext &Context);

} // namespace cuda_warp

#endif

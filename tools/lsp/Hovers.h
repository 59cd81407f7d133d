// Says, for each guard and operation, which threads get there.

#ifndef CUDA_WARP_TOOLS_LSP_HOVERS_H
#define CUDA_WARP_TOOLS_LSP_HOVERS_H

#include "tools/lsp/Job.h"
#include "clang/AST/ASTContext.h"

namespace cuda_warp::lsp {

/// The hovers that lie in \p Files.
std::vector<Hover> hoversOf(const Report &Analysed,
                            const clang::ASTContext &Context,
                            llvm::ArrayRef<std::string> Files);

} // namespace cuda_warp::lsp

#endif

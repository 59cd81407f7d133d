// Puts findings into words.

#ifndef CUDA_WARP_CHECKS_WORDING_H
#define CUDA_WARP_CHECKS_WORDING_H

#include "analysis/Report.h"
#include "clang/AST/ASTContext.h"

namespace cuda_warp {

struct Message {
  std::string Warning;
  std::vector<NamedLocation> Notes;
};

Message describe(const Finding &Found, const clang::ASTContext &Context);
Message describe(const Gap &Unseen);

/// Such as "4 warps", "16 threads in 4 warps" or "no thread".
std::string describe(const ThreadSet &Threads);
/// Completes "'operation' ...", as in "must run on exactly one full warp".
llvm::StringRef describe(Contract Rule);

} // namespace cuda_warp

#endif

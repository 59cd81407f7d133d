// Reads the list of the Instantiations option.

#ifndef CUDA_WARP_CHECKS_INSTANTIATIONS_H
#define CUDA_WARP_CHECKS_INSTANTIATIONS_H

#include "analysis/report/Options.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

constexpr llvm::StringLiteral InstantiationsKey =
    "cuda-warp-linear.Instantiations";

/// Parses "gemm<128, 4> block=32x4 cluster=2 n=4096; norm_* block=kThreads".
llvm::Expected<std::vector<ConfiguredKernel>>
parseInstantiations(llvm::StringRef Text);

} // namespace cuda_warp

#endif

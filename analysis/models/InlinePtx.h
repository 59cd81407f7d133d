// Runs the PTX statements of an asm statement in lockstep.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INLINEPTX_H
#define CUDA_WARP_ANALYSIS_MODELS_INLINEPTX_H

#include "analysis/interp/Machine.h"
#include "analysis/models/AsmCode.h"

namespace cuda_warp {

/// See Models::execute().
void runInlinePtx(Machine &M, const clang::GCCAsmStmt *Asm, const AsmCode &Code,
                  llvm::MutableArrayRef<Value> Operands);

} // namespace cuda_warp

#endif

// Runs the PTX statements of an asm statement in lockstep.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INLINEPTX_H
#define CUDA_WARP_ANALYSIS_MODELS_INLINEPTX_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// \p Operands holds the outputs, then the inputs. An output that is not also
/// read has no term on entry; all outputs have their new values on return.
void runInlinePtx(Machine &M, const clang::GCCAsmStmt *Asm,
                  llvm::MutableArrayRef<Value> Operands);

} // namespace cuda_warp

#endif

// Reads and writes the operands of inline PTX: registers, and those of the asm.

#ifndef CUDA_WARP_ANALYSIS_MODELS_PTXOPERANDS_H
#define CUDA_WARP_ANALYSIS_MODELS_PTXOPERANDS_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

class PtxOperands {
public:
  PtxOperands(Machine &M, llvm::MutableArrayRef<Value> AsmOperands)
      : M(M), AsmOperands(AsmOperands), Entry(M.Active) {}

  /// Unknown in each thread if \p Source cannot be worked out.
  Value read(const PtxExpression &Source);
  /// Writes for the active threads.
  void write(const PtxExpression &Target, Value New);
  /// Fills in operands such as the one in "cta_group::%2".
  std::string expand(llvm::StringRef Mnemonic) const;
  Value unknown() {
    return M.T.opaque(M.T.eachThread(), Imprecision::OpaqueCode);
  }

  void openScope();
  void closeScope();
  void declare(llvm::ArrayRef<PtxRegisters> Groups);

  /// The provenance of the predicates tested so far.
  Value Predicates;

private:
  Value *asmOperand(const PtxExpression &Leaf) const;
  Object *&registerNamed(llvm::StringRef Name, RegisterScope *&Scope);
  Value readLeaf(const PtxExpression &Leaf);

  Machine &M;
  llvm::MutableArrayRef<Value> AsmOperands;
  Cond Entry;
};

} // namespace cuda_warp

#endif

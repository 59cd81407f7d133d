// What PTX instructions do, whether they come from asm or from a builtin.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INSTRUCTIONS_H
#define CUDA_WARP_ANALYSIS_MODELS_INSTRUCTIONS_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

struct Instruction {
  llvm::StringRef Mnemonic;
  /// Its row in the table of contracts, if it has one.
  const Operation *Op;
  llvm::ArrayRef<Value> Sources;
  const clang::Stmt *At;
  unsigned Index = 0;

  bool has(llvm::StringRef Qualifier) const;
  /// The integer type that the mnemonic's last qualifier names, or that of
  /// the qualifier \p FromEnd places before it. A predicate has one bit.
  std::optional<IntType> type(unsigned FromEnd = 0) const;
};

/// The values of an instruction's destinations, in order. The last one also
/// serves for all further destinations. Never empty.
using Results = llvm::SmallVector<Value, 2>;

/// Runs an instruction for the active threads, and records its event.
Results execute(Machine &M, const Instruction &I);

/// The parts of execute(). The first gives nothing for an instruction that it
/// does not know; the second is for those with a member mask.
Results executeScalar(Machine &M, const Instruction &I);
Results executeInWarp(Machine &M, const Instruction &I);
Value activeMask(Machine &M);

} // namespace cuda_warp

#endif

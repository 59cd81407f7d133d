// What PTX instructions do, whether they come from asm or from a builtin.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INSTRUCTIONS_H
#define CUDA_WARP_ANALYSIS_MODELS_INSTRUCTIONS_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

struct Instruction {
  Mnemonic Name;
  /// Its row in the table, if it has one.
  const Operation *Op;
  llvm::ArrayRef<Value> Sources;
  const clang::Stmt *At;
  unsigned Index = 0;
  /// Where each operand begins among the sources, if any has several parts.
  llvm::ArrayRef<unsigned> Starts;
  /// How many values it writes.
  unsigned Destinations = 1;
  /// Whether a branch of the same asm statement leads back to it.
  bool IsInLoop = false;

  bool has(llvm::StringRef Qualifier) const { return Name.has(Qualifier); }
  /// The source that the row gives this meaning. It has no term if it is left
  /// out.
  Value operand(Operand Meaning) const;
  /// The first part of the source operand at \p Position, if there is one.
  Value operandAt(unsigned Position) const;
  /// The last type that the mnemonic names, or the one \p FromEnd places before
  /// it, if that is an integer. A predicate has one bit.
  std::optional<IntType> type(unsigned FromEnd = 0) const;
};

/// The values of an instruction's destinations, in order. Never empty.
using Results = llvm::SmallVector<Value, 2>;

/// Runs an instruction for the active threads, and records its event.
Results execute(Machine &M, const Instruction &I);
/// What an instruction can do, whatever its operands are.
Footprint footprintOf(const Mnemonic &Name, const Operation *Op);

/// The parts of execute(): for a row of the table, for any other instruction,
/// and for those with a member mask. They give nothing for what they do not
/// know.
Results executeOperation(Machine &M, const Instruction &I);
Results executeScalar(Machine &M, const Instruction &I);
Results executeInWarp(Machine &M, const Instruction &I);
Value activeMask(Machine &M);

/// Fails for a name that is not a special register.
std::optional<Value> readRegister(Machine &M, llvm::StringRef Name);
/// The Effects of reading it.
unsigned effectsOfRegister(llvm::StringRef Name);

} // namespace cuda_warp

#endif

// How an unknown follows from others. With numbers for the inputs, a Valuation
// works out the rest from these.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_DEFINITION_H
#define CUDA_WARP_ANALYSIS_DOMAIN_DEFINITION_H

#include "analysis/domain/Integers.h"
#include "analysis/domain/SourceRef.h"
#include "llvm/ADT/ArrayRef.h"

namespace cuda_warp {

struct Term;

struct Definition {
  enum Form : uint8_t {
    /// Some function of the operands, if there are any; which is not known.
    Unresolved,
    /// Free to take any value, as an argument is.
    Input,
    /// What global memory holds at the one operand.
    Loaded,
    /// The one operand.
    Copy,
    /// Op of the two operands.
    Computed,
    /// Whether the two operands are equal, or the first is less.
    Equal,
    Less,
  } Kind = Unresolved;
  Arith Op = Arith::Add;
  /// They differ only in a conversion.
  IntType Type, OperandType;
  llvm::ArrayRef<const Term *> Operands;
  /// For an input: the parameter that holds it, or the function that gave it.
  /// In a concrete run also the call or loop that left it unresolved.
  SourceRef Origin;
};

} // namespace cuda_warp

#endif

// Splits the text of an asm statement into PTX statements.

#ifndef CUDA_WARP_ANALYSIS_MODELS_PTXPARSER_H
#define CUDA_WARP_ANALYSIS_MODELS_PTXPARSER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cuda_warp {

/// A register, a number or a label.
struct PtxAtom {
  enum Form { Number, AsmOperand, Name } Kind = Name;
  /// The number, or the index of the asm statement's operand.
  int64_t Index = 0;
  /// A register's name without its '%', such as "p", "tid.x" or "_".
  std::string Text;
  /// Follows '!' or '-'.
  bool IsNegated = false;
  /// Follows '+' or '-', and so adds to the atom before it.
  bool IsAddend = false;
};

/// One operand: an atom, `a|b`, `{a, b}`, `[a + 8]` or `[a, {b, c}]`.
struct PtxOperand {
  llvm::SmallVector<PtxAtom, 1> Atoms;
  bool IsAddress = false;
};

struct PtxStatement {
  /// The statement is a label when this is set.
  std::string Label;
  /// Empty, or the one atom of `@p` or `@!p`.
  PtxOperand Predicate;
  /// May hold asm operands, as in "tcgen05.alloc.cta_group::%2".
  std::string Mnemonic;
  std::vector<PtxOperand> Operands;
};

/// Reads the string as the user wrote it, since nvcc accepts `%laneid` where
/// GCC demands `%%laneid`. Directives are dropped, and nothing is an error.
/// \p OperandNames resolves `%[name]`.
std::vector<PtxStatement>
parsePtx(llvm::StringRef Text,
         llvm::ArrayRef<llvm::StringRef> OperandNames = {});

} // namespace cuda_warp

#endif

// An operand's expression, with the constant expressions of PTX ISA 4.5.4.

#ifndef CUDA_WARP_ANALYSIS_ISA_PTXEXPRESSION_H
#define CUDA_WARP_ANALYSIS_ISA_PTXEXPRESSION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cuda_warp {

struct PtxExpression {
  enum Form : uint8_t {
    /// What could not be read. Its value is unknown.
    Unreadable,
    Number,
    /// A floating-point literal.
    Real,
    /// `%0` or `%[name]`.
    AsmOperand,
    /// A register, a variable or a label.
    Name,
    Operator,
  } Kind = Unreadable;
  bool IsUnsigned = false;
  /// The number, or the index of the asm statement's operand.
  int64_t Value = 0;
  /// An operator, such as "+", "?" or "(.u64)", or else a name without its
  /// '%', such as "p", "tid.x" or "_".
  std::string Text;
  std::vector<PtxExpression> Operands;

  bool is(llvm::StringRef Symbol, size_t Arity) const {
    return Kind == Operator && Text == Symbol && Operands.size() == Arity;
  }
  /// Calls \p Visit on each name and each asm operand.
  void forEachLeaf(llvm::function_ref<void(const PtxExpression &)> Visit) const;
};

/// Drops white space and comments. Returns whether any text is left.
bool skipBlanks(llvm::StringRef &Text);
/// Takes a name, number or mnemonic from the front of \p Text, if one is there.
llvm::StringRef takeWord(llvm::StringRef &Text);
/// Takes as much of \p Text as is one expression. \p OperandNames resolves
/// `%[name]`.
PtxExpression takeExpression(llvm::StringRef &Text,
                             llvm::ArrayRef<llvm::StringRef> OperandNames = {});

/// The value of a constant expression, by the rules of PTX ISA 4.5.5. \p Leaf
/// gives the names and asm operands that are constants.
std::optional<int64_t> foldConstant(
    const PtxExpression &Whole,
    llvm::function_ref<std::optional<int64_t>(const PtxExpression &)> Leaf);

} // namespace cuda_warp

#endif

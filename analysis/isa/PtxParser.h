// Splits the text of an asm statement into PTX statements.

#ifndef CUDA_WARP_ANALYSIS_ISA_PTXPARSER_H
#define CUDA_WARP_ANALYSIS_ISA_PTXPARSER_H

#include "analysis/isa/PtxExpression.h"

namespace cuda_warp {

/// One operand: an expression, `a|b`, `{a, b}`, `[a + 8]` or `[a, {b, c}]`.
struct PtxOperand {
  /// Never empty.
  std::vector<PtxExpression> Parts;
  bool IsAddress = false;
};

/// `.reg .b32 r;`, or `.reg .b32 r<4>;` for r0 to r3.
struct PtxRegisters {
  std::string Name;
  std::optional<uint64_t> Count;

  bool declares(llvm::StringRef Used) const;
};

struct PtxStatement {
  enum Form : uint8_t {
    Instruction,
    Label,
    Declaration,
    OpenScope,
    CloseScope
  } Kind = Instruction;
  /// A label's name, or a mnemonic. That may hold asm operands, as in
  /// "tcgen05.alloc.cta_group::%2", and is empty if it could not be read.
  std::string Text;
  /// The `p` or `!p` after an `@`.
  std::optional<PtxExpression> Predicate;
  std::vector<PtxOperand> Operands;
  std::vector<PtxRegisters> Declared;
  /// For a branch: the index of its label, if that is in sight.
  std::optional<size_t> Target;

  bool isBranch() const {
    return Kind == Instruction &&
           llvm::StringRef(Text).split('.').first == "bra";
  }
};

/// Reads the string as the user wrote it, since nvcc accepts `%laneid` where
/// GCC demands `%%laneid`. Directives other than `.reg` are dropped, and
/// nothing is an error. \p OperandNames resolves `%[name]`.
std::vector<PtxStatement>
parsePtx(llvm::StringRef Text,
         llvm::ArrayRef<llvm::StringRef> OperandNames = {});

} // namespace cuda_warp

#endif

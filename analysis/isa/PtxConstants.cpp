// Folds constant expressions. All have 64 bits, and only their sign varies.

#include "analysis/isa/PtxExpression.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace cuda_warp {

namespace {
struct Constant {
  uint64_t Bits;
  bool IsUnsigned = false;
};
using Folded = std::optional<Constant>;
} // namespace

static Constant foldUnary(StringRef Symbol, Constant A) {
  return StringSwitch<Constant>(Symbol)
      .Case("-", {-A.Bits, A.IsUnsigned})
      .Case("!", {A.Bits == 0})
      .Case("~", {~A.Bits, true})
      .Case("(.s64)", {A.Bits, false})
      .Case("(.u64)", {A.Bits, true})
      .Default(A);
}

static Folded foldBinary(StringRef Symbol, Constant A, Constant B) {
  uint64_t L = A.Bits, R = B.Bits;
  bool IsUnsigned = A.IsUnsigned || B.IsUnsigned;
  if (Symbol == "/" || Symbol == "%") {
    if (!R)
      return std::nullopt;
    if (Symbol == "%")
      return Constant{L % R};
    return Constant{IsUnsigned   ? L / R
                    : R == ~0ULL ? -L
                                 : int64_t(L) / int64_t(R),
                    IsUnsigned};
  }
  if (Symbol == "<<" || Symbol == ">>") {
    if (R >= 64)
      return std::nullopt;
    return Constant{Symbol == "<<" ? L << R
                    : A.IsUnsigned ? L >> R
                                   : int64_t(L) >> R,
                    A.IsUnsigned};
  }
  bool IsLess = IsUnsigned ? L < R : int64_t(L) < int64_t(R);
  return StringSwitch<Constant>(Symbol)
      .Case("+", {L + R, IsUnsigned})
      .Case("-", {L - R, IsUnsigned})
      .Case("*", {L * R, IsUnsigned})
      .Case("&", {L & R, IsUnsigned})
      .Case("|", {L | R, IsUnsigned})
      .Case("^", {L ^ R, IsUnsigned})
      .Case("&&", {L && R})
      .Case("||", {L || R})
      .Case("==", {L == R})
      .Case("!=", {L != R})
      .Case("<", {IsLess})
      .Case("<=", {IsLess || L == R})
      .Case(">", {!IsLess && L != R})
      .Case(">=", {!IsLess});
}

static Folded
fold(const PtxExpression &Whole,
     function_ref<std::optional<int64_t>(const PtxExpression &)> Leaf) {
  if (Whole.Kind == PtxExpression::Number)
    return Constant{uint64_t(Whole.Value), Whole.IsUnsigned};
  if (Whole.Kind == PtxExpression::Name ||
      Whole.Kind == PtxExpression::AsmOperand)
    if (std::optional<int64_t> Number = Leaf(Whole))
      return Constant{uint64_t(*Number)};
  if (Whole.Kind != PtxExpression::Operator)
    return std::nullopt;

  SmallVector<Constant, 3> In;
  for (const PtxExpression &Operand : Whole.Operands) {
    Folded Part = fold(Operand, Leaf);
    if (!Part)
      return std::nullopt;
    In.push_back(*Part);
  }
  if (In.size() == 3)
    return Constant{In[In[0].Bits ? 1 : 2].Bits,
                    In[1].IsUnsigned || In[2].IsUnsigned};
  return In.size() == 1 ? foldUnary(Whole.Text, In[0])
                        : foldBinary(Whole.Text, In[0], In[1]);
}

std::optional<int64_t>
foldConstant(const PtxExpression &Whole,
             function_ref<std::optional<int64_t>(const PtxExpression &)> Leaf) {
  Folded Result = fold(Whole, Leaf);
  return Result ? std::optional<int64_t>(Result->Bits) : std::nullopt;
}

} // namespace cuda_warp

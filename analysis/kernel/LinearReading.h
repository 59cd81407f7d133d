// Answers for threadIdx.x with the block-linear id, to see what that would
// cure.
//
// The linear id travels beside x as a value's second reading, and is dropped
// where x meets y, z or the lane. Comparisons and the operands of instructions
// take the second reading; memory and unknowns go by the first.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_LINEARREADING_H
#define CUDA_WARP_ANALYSIS_KERNEL_LINEARREADING_H

#include "analysis/contracts/Judge.h"
#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// The block-linear indices that an expression can stand for. Where several
/// fit, the first is the one to write.
enum class IndexForm : uint8_t {
  ThreadId,
  WarpId,
  LaneId,
  WarpgroupId,
  IsFirstThread,
  IsFirstWarp,
  IsFirstLane
};
constexpr unsigned IndexForms = 7;

/// An expression that a fix would replace with a block-linear index.
struct Replacement {
  clang::SourceRange Range;
  IndexForm Form;
};

/// Serves one evaluation.
class LinearReading : public IndexReading {
public:
  /// \p Replacements apply whether or not x \p IsLinear.
  LinearReading(bool IsLinear, llvm::ArrayRef<Replacement> Replacements);

  bool changesAnything() const { return IsLinear || !Replaced.empty(); }
  Value threadX(Machine &M, Value Real) override;
  Value valueOf(Machine &M, const clang::Expr *E, const Value &Real) override;

  /// For each expression that the reading changes, a bit for each IndexForm
  /// that it always equalled.
  llvm::DenseMap<const clang::Expr *, unsigned> Changed;

private:
  const Term *indexOf(Terms &T, IndexForm Form);

  bool IsLinear;
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>,
                 IndexForm>
      Replaced;
  std::array<const Term *, IndexForms> Indices{};
};

/// Whether the reading changes what \p E acts on.
bool hasMisreadOperand(const Event &E);
/// Whether \p E is a shuffle whose source lane comes from `threadIdx.x % 32`.
bool takesLaneFromX(const Event &E);
/// The fault of such a shuffle, if the reading changes the lane.
std::optional<Fault> misreadSourceLane(const Event &E, Terms &T,
                                       Judge &Outcomes);

} // namespace cuda_warp

#endif

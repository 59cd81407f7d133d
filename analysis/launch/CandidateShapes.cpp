#include "analysis/launch/CandidateShapes.h"
#include "analysis/source/UserCode.h"
#include "analysis/source/Walk.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {

/// Further constants of one axis are not tried.
static constexpr size_t MaxStated = 4;

/// 0, 1 or 2, if \p E is x, y or z of the built-in \p Variable.
static std::optional<unsigned> axisOf(const Expr *E, StringRef Variable) {
  const auto *Read = dyn_cast<PseudoObjectExpr>(E);
  const auto *Member =
      Read ? dyn_cast<MSPropertyRefExpr>(Read->getSyntacticForm()) : nullptr;
  const CXXRecordDecl *Class =
      Member ? Member->getBaseExpr()->getType()->getAsCXXRecordDecl() : nullptr;
  if (!Class || Class->getName() != ("__cuda_builtin_" + Variable + "_t").str())
    return std::nullopt;
  return Member->getPropertyDecl()->getName()[0] - 'x';
}

namespace {

/// What the user's code says of its block.
struct Mentions {
  CandidateShapes Found;
  /// The constants that each axis, or the product of several, is compared with.
  std::array<llvm::SetVector<unsigned>, 3> Extents;
  llvm::SetVector<unsigned> Totals;

  void read(const Expr *E, const ASTContext &Context) {
    for (StringRef Variable : {"threadIdx", "blockDim"})
      Found.NamesRows |= axisOf(E, Variable) > 0u;
    if (const auto *Test = dyn_cast<BinaryOperator>(E);
        Test && Test->isComparisonOp()) {
      readComparison(Test->getLHS(), Test->getRHS(), Context);
      readComparison(Test->getRHS(), Test->getLHS(), Context);
    }
  }

  void readComparison(const Expr *Side, const Expr *Other,
                      const ASTContext &Context) {
    SmallVector<unsigned, 3> Axes;
    anyPartOf(Side, [&](const Expr *Part) {
      if (std::optional<unsigned> Axis = axisOf(Part, "blockDim");
          Axis && !llvm::is_contained(Axes, *Axis))
        Axes.push_back(*Axis);
      return false;
    });
    Expr::EvalResult Number;
    if (Axes.empty() || Other->isValueDependent() ||
        !Other->EvaluateAsInt(Number, Context))
      return;
    if (Found.Comparison.isInvalid())
      Found.Comparison = Side->getBeginLoc();
    llvm::SetVector<unsigned> &Stated =
        Axes.size() == 1 ? Extents[Axes[0]] : Totals;
    if (uint64_t Extent = Number.Val.getInt().getLimitedValue(MaxThreads + 1);
        Extent && Stated.size() < MaxStated)
      Stated.insert(Extent);
  }
};

} // namespace

CandidateShapes candidateShapesOf(const FunctionInfo &Kernel) {
  Mentions Said;
  llvm::SetVector<const FunctionInfo *> Pending;
  Pending.insert(&Kernel);
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    const FunctionInfo &Function = *Pending[Next];
    // The toolkit and its libraries work in any block.
    if (!Function.Body ||
        (Next && isUserCode(Kernel.Decl) && !isUserCode(Function.Decl)))
      continue;
    Pending.insert_range(Function.Callees);
    anyPartOf(Function.Body, [&](const Expr *Part) {
      Said.read(Part, Function.Decl->getASTContext());
      return false;
    });
  }

  const unsigned Limit = threadLimitOf(Kernel.Decl);
  std::vector<BlockShape> &Shapes = Said.Found.Shapes;
  auto Add = [&](BlockShape Shape) {
    if (Shape.isLaunchable() && Shape.threads() <= Limit &&
        !llvm::is_contained(Shapes, Shape))
      Shapes.push_back(Shape);
  };
  Add({Limit, 1, 1});
  for (unsigned X = Limit / WarpSize * WarpSize; X; X -= WarpSize)
    Add({X, 1, 1});
  // Nobody gives launch bounds of whole warps to a kernel for a few threads.
  if (!Kernel.Decl->hasAttr<CUDALaunchBoundsAttr>() || Limit < WarpSize)
    for (unsigned X = WarpSize / 2; X; X /= 2)
      Add({X, 1, 1});

  auto &[Xs, Ys, Zs] = Said.Extents;
  Ys.insert(1);
  Zs.insert(1);
  if (Said.Found.NamesRows) {
    Xs.insert_range(std::array{32u, 16u, 8u, 1u, 64u, 128u});
    Ys.insert_range(std::array{2u, 4u, 8u});
    Zs.insert(2);
    Said.Totals.insert(Limit);
  }
  for (unsigned Total : Said.Totals)
    Add({Total, 1, 1});
  for (unsigned X : Xs) {
    for (unsigned Y : Ys)
      for (unsigned Z : Zs)
        Add({X, Y, Z});
    for (unsigned Total : Said.Totals)
      Add({X, Total / X, 1});
  }
  return Said.Found;
}

} // namespace cuda_warp

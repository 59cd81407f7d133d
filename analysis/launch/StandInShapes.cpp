// Stand-ins for the extents that only a run can tell.

#include "analysis/launch/Launch.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

unsigned threadLimitOf(const FunctionDecl *Kernel) {
  if (const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
      Bounds && !Bounds->getMaxThreads()->isValueDependent())
    if (auto Limit = Bounds->getMaxThreads()->getIntegerConstantExpr(
            Kernel->getASTContext());
        Limit && Limit->isStrictlyPositive())
      return Limit->getLimitedValue(MaxThreads);
  return MaxThreads;
}

/// The power of two nearest to \p Wanted, up to \p Limit, that is not ruled
/// out.
static unsigned nearestAllowed(unsigned Wanted, unsigned Limit,
                               unsigned Excluded) {
  Wanted = std::bit_floor(std::min(Wanted, Limit));
  for (unsigned Extent = Wanted; Extent && Extent <= Limit; Extent *= 2)
    if (!(Excluded & Extent))
      return Extent;
  while (Excluded & Wanted)
    Wanted /= 2;
  return Wanted;
}

SmallVector<BlockShape, 3> standInShapesOf(const Launch &L) {
  const LaunchShape &Given = L.Source.Given;
  if (Given.isUnknown())
    return {};
  if (Given.isExact())
    return {BlockShape{Given.X, Given.Y, Given.Z}};

  // A run-time y or z shows that the author expects more than one row.
  static constexpr std::pair<unsigned, unsigned> WidthsAndRows[] = {
      {128, 4}, {32, 2}, {MaxThreads, MaxThreads}};
  SmallVector<BlockShape, 3> Shapes;
  for (auto [Width, Rows] : WidthsAndRows) {
    BlockShape Shape{std::max(Given.X, 1u), std::max(Given.Y, 1u),
                     std::max(Given.Z, 1u)};
    auto Room = [&] { return threadLimitOf(L.Kernel->Decl) / Shape.threads(); };
    bool HasOpenRows = !Given.Y || !Given.Z;
    // Rows get their share of the room, but do not narrow x below a warp.
    if (!Given.X)
      Shape.X = nearestAllowed(
          Width,
          std::max(Room() / (HasOpenRows ? 4 : 1), std::min(Room(), WarpSize)),
          L.Excluded[0]);
    if (Shape.X && !Given.Y)
      Shape.Y = nearestAllowed(Rows, Room(), L.Excluded[1]);
    else if (Shape.X && !Given.Z)
      Shape.Z = nearestAllowed(Rows, std::min(Room(), 64u), L.Excluded[2]);
    if (Shape.isLaunchable() && !llvm::is_contained(Shapes, Shape))
      Shapes.push_back(Shape);
  }
  return Shapes;
}

std::vector<BlockShape> everyShapeOf(const Launch &L) {
  constexpr size_t MaxShapes = 64;
  const LaunchShape &Given = L.Source.Given;
  const unsigned Limit = threadLimitOf(L.Kernel->Decl);
  auto ValuesOf = [&](unsigned Axis) -> SmallVector<unsigned> {
    if (unsigned Fixed = std::array{Given.X, Given.Y, Given.Z}[Axis])
      return {Fixed};
    SmallVector<unsigned> Values;
    unsigned Step = 1u << std::min(L.LowZeroBits[Axis], 10u);
    for (unsigned Extent = Step; Extent <= Limit; Extent += Step)
      if (!std::has_single_bit(Extent) || !(L.Excluded[Axis] & Extent))
        Values.push_back(Extent);
    return Values;
  };
  std::vector<BlockShape> Shapes;
  for (unsigned X : ValuesOf(0))
    for (unsigned Y : ValuesOf(1))
      for (unsigned Z : ValuesOf(2)) {
        if (X * Y * Z > Limit || !BlockShape{X, Y, Z}.isLaunchable())
          break;
        if (Shapes.size() == MaxShapes)
          return {};
        Shapes.push_back({X, Y, Z});
      }
  return Shapes;
}

std::vector<KnownArgument> argumentsOf(const Launch &L, BlockShape Shape) {
  std::vector<KnownArgument> Known = L.Known;
  const unsigned Extents[] = {Shape.X, Shape.Y, Shape.Z};
  for (auto [Parameter, Begin, End, Axis] : L.Extents)
    Known.push_back({Parameter, Begin, End, Extents[Axis]});
  return Known;
}

} // namespace cuda_warp

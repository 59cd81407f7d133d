#include "analysis/pipeline/WitnessShapes.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

static constexpr int64_t MaxClusterSize = 16;

static void readClusterAttribute(const FunctionDecl *Kernel,
                                 LaunchInput &Into) {
  const auto *Fixed =
      Kernel->getMostRecentDecl()->getAttr<CUDAClusterDimsAttr>();
  if (!Fixed)
    return;
  Into.HasCluster = true;
  for (auto [Extent, Given] :
       llvm::zip(Into.Cluster,
                 std::array{Fixed->getX(), Fixed->getY(), Fixed->getZ()})) {
    std::optional<llvm::APSInt> Number;
    if (Given && !Given->isValueDependent())
      Number = Given->getIntegerConstantExpr(Kernel->getASTContext());
    Extent = Number ? Number->getLimitedValue(MaxClusterSize + 1) : !Given;
  }
}

std::optional<OrderDoubt> settleShapes(LaunchInput &Input, const Launch &L,
                                       bool UsesCluster, bool IsOutOfSight) {
  for (const KnownArgument &Fixed : L.Known)
    for (const KnownArgument &Own : Input.Arguments)
      if (std::tie(Own.Parameter, Own.Begin, Own.End) ==
              std::tie(Fixed.Parameter, Fixed.Begin, Fixed.End) &&
          IntType{uint8_t(std::min<uint64_t>(Own.End - Own.Begin, 64))}.wrap(
              Own.Number ^ Fixed.Number) &&
          !(Own.Number >> PointerShift > 0))
        return OrderDoubt::NoWitness;
  const LaunchShape &Given = L.Source.Given;
  for (auto [Extent, Own] :
       llvm::zip(Input.Block, std::array{Given.X, Given.Y, Given.Z})) {
    if (Extent && Own && Extent != Own)
      return OrderDoubt::NoWitness;
    Extent = Own ? Own : Extent;
    if (!Extent)
      return OrderDoubt::ShapeUnknown;
  }
  readClusterAttribute(L.Kernel->Decl, Input);

  if (llvm::is_contained(Input.Cluster, 0) ||
      (IsOutOfSight && !Input.HasCluster && UsesCluster))
    return OrderDoubt::ClusterUnknown;

  int64_t Blocks = 1;
  for (auto [Extent, Size, Limit] : llvm::zip(
           Input.Grid, Input.Cluster, Extents3{INT32_MAX, 65'535, 65'535})) {
    Blocks *= Size;
    if (Extent % Size || Extent > Limit || Blocks > MaxClusterSize)
      return OrderDoubt::NoWitness;
  }
  if (Input.HasEmptyGrid || !Input.shape().isLaunchable())
    return OrderDoubt::NoWitness;
  return std::nullopt;
}

} // namespace cuda_warp

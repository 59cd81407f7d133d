#include "analysis/launch/DeclaredShapes.h"
#include "analysis/source/DialectMarks.h"
#include "analysis/source/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_warp {

static LaunchShape shapeIn(const AnnotateAttr &Mark,
                           const ASTContext &Context) {
  std::array<unsigned, 3> Extents{1, 1, 1};
  for (auto [Extent, Argument] : llvm::zip(Extents, Mark.args())) {
    std::optional<llvm::APSInt> Number;
    if (!Argument->isValueDependent())
      Number = Argument->getIntegerConstantExpr(Context);
    Extent = Number ? Number->getLimitedValue(MaxThreads + 1) : 0;
  }
  auto [X, Y, Z] = Extents;
  return BlockShape{X, Y, Z}.isLaunchable() ? LaunchShape{X, Y, Z}
                                            : LaunchShape();
}

std::vector<ShapeSource> declaredShapesOf(const FunctionDecl *Kernel,
                                          const AnalysisOptions &Options) {
  const ASTContext &Context = Kernel->getASTContext();
  std::vector<ShapeSource> Sources;
  for (const auto *Mark :
       Kernel->getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (Mark->getAnnotation() == ShapeAnnotation)
      Sources.push_back(
          {ShapeSource::Annotation,
           Context.getSourceManager().getExpansionLoc(Mark->getLocation()),
           shapeIn(*Mark, Context)});
  for (const auto &[Pattern, Shape] : Options.Shapes)
    if (hasName(Kernel, Pattern))
      Sources.push_back({ShapeSource::Option,
                         Kernel->getLocation(),
                         {Shape.X, Shape.Y, Shape.Z}});
  return Sources;
}

std::optional<FixedBlock> fixedBlockOf(const FunctionDecl *Kernel) {
  FixedBlock Fixed;
  for (const auto *Mark :
       Kernel->getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (Mark->getAnnotation() == ShapeAnnotation)
      Fixed.Block = shapeIn(*Mark, Kernel->getASTContext());
    else if (Mark->getAnnotation() == BlockSizeAnnotation)
      Fixed.Cluster = shapeIn(*Mark, Kernel->getASTContext());
  return Fixed.Block.isExact() && Fixed.Cluster.isExact() ? std::optional(Fixed)
                                                          : std::nullopt;
}

std::optional<Finding> contradictionIn(const Launch &L) {
  const LaunchShape &Given = L.Source.Given;
  // A table of block sizes often has entries that are never picked.
  if (L.Source.isDeclared() || !Given.isExact() || L.IsOneOfMany)
    return std::nullopt;
  const FunctionDecl *Kernel = L.Kernel->Decl;
  const ASTContext &Context = Kernel->getASTContext();
  BlockShape Shape{Given.X, Given.Y, Given.Z};
  Finding Found{.Check = CheckKind::Bounds,
                .Loc = L.Source.UserCall.isValid() ? L.Source.UserCall
                                                   : L.Source.Loc,
                .Operation = Kernel->getNameAsString(),
                .What = {FaultKind::LaunchBoundsExceeded,
                         ThreadSet::range(0, Shape.threads())},
                .Shape = Shape,
                .Source = L.Source};
  if (Found.What.Expected = threadLimitOf(Kernel);
      Found.What.Expected < Shape.threads()) {
    Found.Related = Context.getSourceManager().getExpansionLoc(
        Kernel->getAttr<CUDALaunchBoundsAttr>()->getLocation());
    return Found;
  }

  Found.What.Kind = FaultKind::StatedShapeDiffers;
  for (const ShapeSource &Stated : declaredShapesOf(Kernel, {})) {
    if (Stated.Given == Given || !Stated.Given.isExact())
      return std::nullopt;
    Found.What.Declared = {Stated.Given.X, Stated.Given.Y, Stated.Given.Z};
    Found.Related = Stated.Loc;
  }
  return Found.Related.isValid() ? std::optional(Found) : std::nullopt;
}

ShapeSource sourceOf(const ExternalLaunch &Launch, const FunctionDecl *Kernel) {
  SourceManager &Sources = Kernel->getASTContext().getSourceManager();
  SourceLocation Loc = Kernel->getLocation();
  if (OptionalFileEntryRef File =
          Sources.getFileManager().getOptionalFileRef(Launch.File);
      File && Launch.Line && Launch.Column)
    Loc = Sources.translateLineCol(
        Sources.getOrCreateFileID(*File, SrcMgr::C_User), Launch.Line,
        Launch.Column);
  std::optional<FixedBlock> Fixed = fixedBlockOf(Kernel);
  return {ShapeSource::OtherUnit, Loc, Fixed ? Fixed->Block : Launch.Shape};
}

} // namespace cuda_warp

#include "analysis/models/Libraries.h"
#include "analysis/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_warp {

std::optional<BlockShape> declaredBlockOf(const FunctionDecl *Function) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
  if (!Class || Function->getAccess() != AS_public ||
      !Function->getIdentifier() || !Class->getName().starts_with("Block") ||
      topNamespaceOf(Class) != "cub")
    return std::nullopt;

  // CUB has spelled the parameters both BLOCK_DIM_X and BlockDimX.
  BlockShape Shape{0, 1, 1};
  for (auto [Parameter, Argument] :
       zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
           Class->getTemplateArgs().asArray())) {
    std::string Name = Parameter->getName().lower();
    llvm::erase(Name, '_');
    if (Argument.getKind() != TemplateArgument::Integral)
      continue;
    unsigned Extent = Argument.getAsIntegral().getLimitedValue(MaxThreads + 1);
    if (Name == "blockdimx")
      Shape.X = Extent;
    else if (Name == "blockdimy")
      Shape.Y = Extent;
    else if (Name == "blockdimz")
      Shape.Z = Extent;
  }
  return Shape.isLaunchable() ? std::optional(Shape) : std::nullopt;
}

bool isLibraryAlgorithm(const FunctionDecl *Function) {
  StringRef Library = topNamespaceOf(Function);
  if (Library == "thrust")
    return Function->getIdentifier() && hasName(Function, "cuda_cub::*");
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  return Library == "cub" && Class && Class->getName().starts_with("Device");
}

/// Whether an `#include <cutlass/...>` or `<cute/...>` leads to \p Loc.
static bool isIncludedAsCutlass(SourceLocation Loc,
                                const SourceManager &Sources) {
  while ((Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))).isValid()) {
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    StringRef Name = Sources.getBufferData(File).substr(Offset + 1);
    if (Name.starts_with("cutlass/") || Name.starts_with("cute/"))
      return true;
  }
  return false;
}

bool isUserCode(const Decl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  SourceLocation Loc = Sources.getExpansionLoc(D->getLocation());
  if (Sources.isInMainFile(Loc))
    return true;
  if (Sources.isInSystemHeader(Loc))
    return false;
  // CUTLASS is extended from inside its own namespaces.
  StringRef Library = topNamespaceOf(D);
  if (Library == "cutlass" || Library == "cute")
    return !isIncludedAsCutlass(Loc, Sources);
  return !llvm::is_contained<StringRef>({"cooperative_groups", "cub", "cuda",
                                         "cuda_warp", "kittens", "nvcuda",
                                         "thrust"},
                                        Library);
}

} // namespace cuda_warp

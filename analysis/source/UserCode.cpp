#include "analysis/source/UserCode.h"
#include "analysis/source/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_warp {

/// Whether an #include of a header in one of \p Folders leads to \p Loc.
static bool isIncludedFrom(ArrayRef<StringRef> Folders, SourceLocation Loc,
                           const SourceManager &Sources) {
  while ((Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))).isValid()) {
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    StringRef Name = Sources.getBufferData(File).substr(Offset + 1);
    if (llvm::any_of(Folders, [&](StringRef Folder) {
          return Name.starts_with(Folder);
        }))
      return true;
  }
  return false;
}

bool isUserCode(const Decl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  SourceLocation Loc = Sources.getExpansionLoc(D->getLocation());
  if (Sources.isInMainFile(Loc))
    return true;
  if (isInSystemHeader(D))
    return false;
  // CUTLASS and PyTorch are extended from inside their own namespaces.
  StringRef Library = topNamespaceOf(D);
  if (Library == "cutlass" || Library == "cute")
    return !isIncludedFrom({"cutlass/", "cute/"}, Loc, Sources);
  if (llvm::is_contained<StringRef>(
          {"at", "c10", "caffe2", "fmt", "pybind11", "std", "torch"}, Library))
    return !isIncludedFrom({"ATen/", "c10/", "pybind11/", "torch/"}, Loc,
                           Sources);
  return !llvm::is_contained<StringRef>({"cooperative_groups", "cub", "cuda",
                                         "cuda_warp", "kittens", "nvcuda",
                                         "thrust"},
                                        Library);
}

bool isInSystemHeader(const Decl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  return Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation()));
}

SourceLocation userInstantiationOf(const FunctionDecl *Function) {
  SourceLocation Loc = Function->getPointOfInstantiation();
  return Loc.isValid() && !isUserCode(Function) &&
                 !Function->getASTContext().getSourceManager().isInSystemHeader(
                     Loc)
             ? Loc
             : SourceLocation();
}

} // namespace cuda_warp

// Clang rejects a __shared__ variable whose type has a constructor that does
// something, such as cuda::barrier, and then drops the body of a template
// kernel that uses it. Nvcc only warns. Such a variable becomes a static
// __device__ one, which may have any constructor under -fgpu-allow-device-init,
// and carries an annotation that tells the analysis where it really lives.

#include "analysis/report/Options.h"
#include "dialect/Parts.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Sema/ParsedAttr.h"

using namespace clang;

namespace cuda_warp {
namespace {

class SharedAttribute : public ParsedAttrInfo {
public:
  SharedAttribute() {
    static constexpr Spelling Names[] = {
        // NOLINTNEXTLINE(*-stringview-data-usage): a literal ends in a null.
        {AttributeCommonInfo::AS_GNU, SharedAnnotation.data()}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *Declared,
                                   const ParsedAttr &Written) const override {
    auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable)
      return AttributeNotApplied;
    ASTContext &Context = Variable->getASTContext();
    SourceRange Range = Written.getRange();
    QualType Element = Context.getBaseElementType(Variable->getType());
    // Adding the real attribute here also lets a scalar be extern.
    if (Variable->hasExternalStorage() ||
        (!Element->isDependentType() && !Element->isRecordType())) {
      Variable->addAttr(CUDASharedAttr::Create(Context, Range));
      return AttributeApplied;
    }
    if (Variable->isLocalVarDecl())
      Variable->setStorageClass(SC_Static);
    Variable->addAttr(CUDADeviceAttr::Create(Context, Range));
    Variable->addAttr(
        AnnotateAttr::Create(Context, SharedAnnotation, nullptr, 0, Range));
    return AttributeApplied;
  }
};

ParsedAttrInfoRegistry::Add<SharedAttribute>
    Registration(SharedAnnotation, "__shared__, as nvcc treats it");

} // namespace

StringRef sharedMemoryMacros() {
  return "#undef __shared__\n"
         "#define __shared__ __attribute__((cuda_warp_shared))\n";
}

} // namespace cuda_warp

#include "analysis/witness/ArgumentPart.h"

using namespace clang;

namespace cuda_warp {

std::optional<Scalar> scalarAt(Scalar Whole, uint64_t Bit,
                               ASTContext &Context) {
  Layout Types(Context);
  if (Bit >= Types.bitsOf(Whole.Type))
    return std::nullopt;
  if (Types.integerType(Whole.Type))
    return Bit == 0 ? std::optional(Whole) : std::nullopt;
  if (const ArrayType *Array = Context.getAsArrayType(Whole.Type)) {
    uint64_t Stride = Types.strideOf(Array->getElementType()) * 8;
    return scalarAt({Whole.Name + "[" + std::to_string(Bit / Stride) + "]",
                     Array->getElementType()},
                    Bit % Stride, Context);
  }
  const CXXRecordDecl *Class = Whole.Type->getAsCXXRecordDecl();
  if (!Class)
    return std::nullopt;
  // An offset past the bit wraps around, and so lies outside the member.
  for (const FieldDecl *Field : Class->fields()) {
    std::string Name =
        Whole.Name +
        (Field->getIdentifier() ? "." + Field->getName().str() : "");
    if (auto Found = Field->isBitField()
                         ? std::nullopt
                         : scalarAt({Name, Field->getType()},
                                    Bit - Types.bitOffsetOf(Field), Context))
      return Found;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (auto Found =
            scalarAt({Whole.Name, Base.getType()},
                     Bit - 8 * Types.byteOffsetOf(
                                   Base.getType()->getAsCXXRecordDecl(), Class),
                     Context))
      return Found;
  return std::nullopt;
}

} // namespace cuda_warp

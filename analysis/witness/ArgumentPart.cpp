#include "analysis/witness/ArgumentPart.h"

using namespace clang;

namespace cuda_warp {

/// The rest of a longer array is data.
static constexpr uint64_t MaxElements = 64;

std::optional<Scalar> scalarAt(Scalar Whole, uint64_t Bit, ASTContext &Context,
                               uint64_t UnitBits) {
  Layout Types(Context);
  if (Bit >= Types.bitsOf(Whole.Type))
    return std::nullopt;
  if (Types.integerType(Whole.Type) ||
      (Types.bitsOf(Whole.Type) == UnitBits && !Whole.Type->isArrayType()))
    return Bit == 0 ? std::optional(Whole) : std::nullopt;
  if (const ArrayType *Array = Context.getAsArrayType(Whole.Type)) {
    uint64_t Stride = Types.strideOf(Array->getElementType()) * 8;
    return scalarAt({Whole.Name + "[" + std::to_string(Bit / Stride) + "]",
                     Array->getElementType()},
                    Bit % Stride, Context, UnitBits);
  }
  const CXXRecordDecl *Class = Whole.Type->getAsCXXRecordDecl();
  if (!Class)
    return std::nullopt;
  // An offset past the bit wraps around, and so lies outside the member.
  for (const FieldDecl *Field : Class->fields()) {
    std::string Name =
        Whole.Name +
        (Field->getIdentifier() ? "." + Field->getName().str() : "");
    if (auto Found =
            Field->isBitField()
                ? std::nullopt
                : scalarAt({Name, Field->getType()},
                           Bit - Types.bitOffsetOf(Field), Context, UnitBits))
      return Found;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (auto Found =
            scalarAt({Whole.Name, Base.getType()},
                     Bit - 8 * Types.byteOffsetOf(
                                   Base.getType()->getAsCXXRecordDecl(), Class),
                     Context, UnitBits))
      return Found;
  return std::nullopt;
}

void forEachScalar(QualType Type, ASTContext &Context,
                   llvm::function_ref<void(QualType, uint64_t)> Visit) {
  Layout Types(Context);
  auto VisitPart = [&](QualType Part, uint64_t Start) {
    forEachScalar(Part, Context, [&](QualType Inner, uint64_t Bit) {
      Visit(Inner, Start + Bit);
    });
  };

  if (Types.integerType(Type))
    return Visit(Type, 0);
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    for (uint64_t Index :
         llvm::seq(std::min(Array->getZExtSize(), MaxElements)))
      VisitPart(Array->getElementType(),
                Index * 8 * Types.strideOf(Array->getElementType()));
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Types.bitsOf(Type) || Types.isEmpty(Type))
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    VisitPart(
        Base.getType(),
        8 * Types.byteOffsetOf(Base.getType()->getAsCXXRecordDecl(), Class));
  for (const FieldDecl *Field : Class->fields())
    if (!Field->isBitField())
      VisitPart(Field->getType(), Types.bitOffsetOf(Field));
}

} // namespace cuda_warp

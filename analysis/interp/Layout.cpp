#include "analysis/interp/Layout.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_warp {

/// Pointers in the elements past this one are not looked at.
static constexpr uint64_t MaxElementsWithPointers = 64;

bool Layout::hasLayout(const RecordDecl *Record) const {
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
         !Record->isDependentContext();
}

uint64_t Layout::bitsOf(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors())
    return 0;
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (const RecordDecl *Record = Element->getAsRecordDecl();
      Record && !hasLayout(Record))
    return 0;
  if (!Type->isScalarType() &&
      (Type->isIncompleteType() || Type->isPlaceholderType() ||
       Type->isUndeducedType() || Type->isFunctionType()))
    return 0;
  return Context.getTypeSize(Type);
}

std::optional<IntType> Layout::integerType(QualType Type) const {
  if (Type->isPointerType() || Type->isNullPtrType() || Type->isReferenceType())
    return AddressType;
  if (!Type->isIntegralOrEnumerationType() || Type->isDependentType())
    return std::nullopt;
  // A bool is stored, and here computed, in a whole byte.
  uint64_t Width = Context.getTypeSize(Type);
  if (Width > 64 || Type->isBitIntType())
    return std::nullopt;
  return IntType{uint8_t(Width), Type->isSignedIntegerOrEnumerationType()};
}

uint64_t Layout::bitOffsetOf(const FieldDecl *Field) const {
  if (!hasLayout(Field->getParent()))
    return 0;
  return Context.getASTRecordLayout(Field->getParent())
      .getFieldOffset(Field->getFieldIndex());
}

int64_t Layout::byteOffsetOf(const CXXRecordDecl *Base,
                             const CXXRecordDecl *Derived) const {
  if (!hasLayout(Base) || !hasLayout(Derived))
    return 0;
  const ASTRecordLayout &Offsets = Context.getASTRecordLayout(Derived);
  auto Names = [&](const CXXBaseSpecifier &Specifier) {
    return declaresSameEntity(Specifier.getType()->getAsCXXRecordDecl(), Base);
  };
  if (llvm::any_of(Derived->vbases(), Names))
    return Offsets.getVBaseClassOffset(Base).getQuantity();
  return llvm::any_of(Derived->bases(), Names)
             ? Offsets.getBaseClassOffset(Base).getQuantity()
             : 0;
}

bool Layout::isEmpty(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!hasLayout(Class))
    return false;
  if (Class->isEmpty())
    return true;
  if (auto It = Emptiness.find(Class); It != Emptiness.end())
    return It->second;
  auto HoldsNothing = [&](const auto &Part) { return isEmpty(Part.getType()); };
  bool Empty =
      !Class->isDynamicClass() && llvm::all_of(Class->bases(), HoldsNothing) &&
      llvm::all_of(llvm::make_pointee_range(Class->fields()), HoldsNothing);
  return Emptiness[Class] = Empty;
}

ArrayRef<Layout::Pointer> Layout::pointersIn(QualType Type) {
  auto [It, IsNew] = Pointers.try_emplace(Type.getCanonicalType().getTypePtr());
  auto &Found = It->second;
  if (!IsNew || !bitsOf(Type))
    return Found;
  auto Add = [&](QualType Part, uint64_t Offset) {
    for (const Pointer &Inner : pointersIn(Part))
      Found.push_back({Offset + Inner.BitOffset, Inner.Pointee});
  };
  if (Type->isPointerOrReferenceType()) {
    Found.push_back({0, Type->getPointeeType()});
  } else if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    uint64_t Count = std::min(Array->getZExtSize(), MaxElementsWithPointers);
    for (uint64_t Index = 0; Index < Count; ++Index)
      Add(Array->getElementType(), Index * bitsOf(Array->getElementType()));
  } else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl()) {
    for (const CXXBaseSpecifier &Base : Class->bases())
      Add(Base.getType(),
          byteOffsetOf(Base.getType()->getAsCXXRecordDecl(), Class) * 8);
    for (const FieldDecl *Field : Class->fields())
      Add(Field->getType(), bitOffsetOf(Field));
  }
  return Found;
}

} // namespace cuda_warp

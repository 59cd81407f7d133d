// Sizes and offsets of types, safe on those that an error left broken.

#ifndef CUDA_WARP_ANALYSIS_INTERP_LAYOUT_H
#define CUDA_WARP_ANALYSIS_INTERP_LAYOUT_H

#include "analysis/domain/Term.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

namespace cuda_warp {

/// Whether an object of \p Type can change although it is const.
inline bool hasMutableParts(clang::QualType Type) {
  const clang::CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->hasMutableFields();
}

class Layout {
public:
  explicit Layout(clang::ASTContext &Context) : Context(Context) {}

  /// Zero where there is no layout. A reference is as large as a pointer.
  uint64_t bitsOf(clang::QualType Type) const;
  /// What a pointer to \p Type moves by.
  int64_t strideOf(clang::QualType Type) const {
    return std::max<uint64_t>(bitsOf(Type) / 8, 1);
  }
  /// For the types that terms compute in: integers, enums and pointers.
  std::optional<IntType> integerType(clang::QualType Type) const;
  uint64_t bitOffsetOf(const clang::FieldDecl *Field) const;
  int64_t byteOffsetOf(const clang::CXXRecordDecl *Base,
                       const clang::CXXRecordDecl *Derived) const;

  struct Pointer {
    uint64_t BitOffset;
    clang::QualType Pointee;
  };
  /// The pointers and references inside an object of \p Type.
  llvm::ArrayRef<Pointer> pointersIn(clang::QualType Type);

  /// Whether a prvalue of \p Type is built in memory.
  static bool isAggregate(clang::QualType Type) {
    return Type->isRecordType() || Type->isArrayType();
  }
  /// Whether \p Type is a class that holds no data.
  bool isEmpty(clang::QualType Type);

private:
  bool hasLayout(const clang::RecordDecl *Record) const;

  clang::ASTContext &Context;
  std::unordered_map<const clang::Type *, llvm::SmallVector<Pointer, 0>>
      Pointers;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> Emptiness;
};

} // namespace cuda_warp

#endif

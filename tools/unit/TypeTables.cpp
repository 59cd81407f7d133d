#include "tools/unit/TypeTables.h"

using namespace clang;

namespace cuda_warp {

template <typename Table> static void loosen(Table &Types) {
  // The capacity is twice the number of buckets; this gives four times as many.
  if (Types.size() > Types.capacity() / 3)
    Types.reserve(Types.capacity() * 2);
}

/// The tables are private, and only an explicit instantiation may name them.
template <auto... Tables> struct Loosener {
  friend void loosenAll(ASTContext &Context) { (loosen(Context.*Tables), ...); }
};
template struct Loosener<
    &ASTContext::FunctionProtoTypes, &ASTContext::TemplateSpecializationTypes,
    &ASTContext::SubstTemplateTypeParmTypes, &ASTContext::PointerTypes,
    &ASTContext::LValueReferenceTypes, &ASTContext::RValueReferenceTypes,
    &ASTContext::DependentNameTypes, &ASTContext::QualifiedTemplateNames>;
void loosenAll(ASTContext &Context);

void loosenTypeTables(ASTContext &Context) { loosenAll(Context); }

} // namespace cuda_warp

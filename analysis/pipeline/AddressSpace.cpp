#include "analysis/pipeline/AddressSpace.h"
#include "analysis/interp/Layout.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {

/// Dynamic shared memory lies above any static variable.
static constexpr uint32_t DynamicBegin = 1 << 22, MaxDynamicBytes = 228 << 10;
static constexpr uint32_t Alignment = 1'024;

/// Static variables lie far apart, so that an index out of bounds hits no
/// other. In a matrix descriptor's window they fill the top, and dynamic memory
/// the bottom.
uint32_t AddressSpace::offsetOf(const VarDecl *Shared) {
  auto [Entry, IsNew] =
      Places.try_emplace(Shared->getCanonicalDecl(), DynamicBegin);
  uint32_t Size = MaxDynamicBytes;
  if (IsNew && !Shared->hasExternalStorage()) {
    Size = std::min<uint64_t>(
        Layout(Shared->getASTContext()).bitsOf(Shared->getType()) / 8,
        MaxDynamicBytes);
    StaticBytes =
        (StaticBytes + llvm::alignTo(Size + 1, Alignment)) % DescriptorWindow;
    Entry->second =
        DynamicBegin -
        SharedVariables.size() * 2 * DescriptorWindow % DynamicBegin -
        StaticBytes;
  }
  SharedVariables.try_emplace(Entry->second, Variable{Shared, Size});
  return Entry->second;
}

int64_t AddressSpace::addressOf(const VarDecl *Global) {
  int64_t Next = (FirstGlobalRegion + Places.size()) << PointerShift;
  return Places.try_emplace(Global->getCanonicalDecl(), Next).first->second;
}

std::optional<ByteRange> AddressSpace::variableAt(uint32_t Offset) const {
  auto Next = SharedVariables.upper_bound(Offset);
  if (Next == SharedVariables.begin())
    return std::nullopt;
  const auto &[Begin, Held] = *std::prev(Next);
  return Offset - Begin < Held.Size ? std::optional(ByteRange{Begin, Held.Size})
                                    : std::nullopt;
}

uint32_t AddressSpace::offsetInWindow(uint32_t Low) const {
  for (const auto &[Begin, Held] : SharedVariables)
    if (Low - Begin % DescriptorWindow < Held.Size)
      return llvm::alignDown(Begin, DescriptorWindow) + Low;
  return Low;
}

ByteRange AddressSpace::everything() {
  return {0, DynamicBegin + MaxDynamicBytes};
}

std::pair<std::string, std::optional<uint32_t>>
AddressSpace::elementAt(uint32_t Offset) const {
  std::optional<ByteRange> Whole = variableAt(Offset);
  if (!Whole)
    return {"shared memory", std::nullopt};
  const VarDecl *Variable = SharedVariables.at(Whole->Begin).Decl;
  ASTContext &Context = Variable->getASTContext();
  Layout Types(Context);
  Scalar Part{Variable->getNameAsString(), Variable->getType()};
  Offset -= Whole->Begin;
  // Bytes that are only storage say nothing as elements.
  for (const ArrayType *Array = Context.getAsArrayType(Part.Type);
       Array && !(Variable->hasExternalStorage() &&
                  Types.bitsOf(Array->getElementType()) <= 8);
       Array = Context.getAsArrayType(Part.Type)) {
    uint64_t Stride =
        std::max<uint64_t>(Types.strideOf(Array->getElementType()), 1);
    Part = {Part.Name + "[" + std::to_string(Offset / Stride) + "]",
            Array->getElementType()};
    Offset %= Stride;
  }
  if (!Offset && !Part.Type->isArrayType())
    return {Part.Name, std::nullopt};
  if (isUserCode(
          Part.Type->getAsCXXRecordDecl()
              ? static_cast<const Decl *>(Part.Type->getAsCXXRecordDecl())
              : Variable))
    if (std::optional<Scalar> Member =
            scalarAt(Part, Offset * 8ULL, Context, /*UnitBits=*/32))
      return {Member->Name, std::nullopt};
  return {Part.Name, Offset};
}

BarrierName AddressSpace::nameOf(Barrier At) const {
  auto Next = SharedVariables.upper_bound(At.Number);
  if (At.Kind != Barrier::Mbarrier || Next == SharedVariables.begin())
    return {At};
  uint32_t Begin = std::prev(Next)->first;
  const VarDecl *Variable = std::prev(Next)->second.Decl;
  uint32_t Offset = At.Number - Begin;
  ASTContext &Context = Variable->getASTContext();
  if (std::optional<Scalar> Part =
          scalarAt({Variable->getNameAsString(), Variable->getType()},
                   Offset * 8ULL, Context, /*UnitBits=*/64);
      Part && Layout(Context).bitsOf(Part->Type) == 64)
    return {At, Part->Name};
  return {At, Variable->getNameAsString(), Offset};
}

} // namespace cuda_warp

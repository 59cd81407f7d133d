#include "analysis/pipeline/AddressSpace.h"
#include "analysis/interp/Layout.h"

using namespace clang;

namespace cuda_warp {

/// Dynamic shared memory lies between these, above any static variable.
static constexpr uint32_t DynamicBegin = 1 << 22, DynamicEnd = 1 << 23;
/// Above those of the arguments.
static constexpr int64_t FirstGlobalRegion = 1 << 16;
static constexpr uint32_t Alignment = 1'024;

uint32_t AddressSpace::offsetOf(const VarDecl *Shared) {
  auto [Entry, IsNew] =
      Places.try_emplace(Shared->getCanonicalDecl(), DynamicBegin);
  if (IsNew && !Shared->hasExternalStorage()) {
    Entry->second = llvm::alignTo(StaticEnd + 1, Alignment) % DynamicBegin;
    StaticEnd = Entry->second +
                Layout(Shared->getASTContext()).bitsOf(Shared->getType()) / 8;
  }
  SharedVariables.try_emplace(Entry->second, Shared);
  return Entry->second;
}

int64_t AddressSpace::addressOf(const VarDecl *Global) {
  int64_t Next = (FirstGlobalRegion + Places.size()) << PointerShift;
  return Places.try_emplace(Global->getCanonicalDecl(), Next).first->second;
}

uint32_t AddressSpace::endOfVariableAt(uint32_t Offset) const {
  auto Next = SharedVariables.upper_bound(Offset);
  return Next == SharedVariables.end() ? DynamicEnd : Next->first;
}

BarrierName AddressSpace::nameOf(Barrier At) const {
  auto Next = SharedVariables.upper_bound(At.Number);
  if (At.Kind != Barrier::Mbarrier || Next == SharedVariables.begin())
    return {At};
  auto [Begin, Variable] = *std::prev(Next);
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

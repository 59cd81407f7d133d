// Which calls a run walks in order to see all accesses to shared memory.

#include "analysis/interp/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

/// A longer array or a larger result is data, and holds no address.
static constexpr size_t MaxAddressCells = 48;
static constexpr uint64_t MaxIndexBits = 1'024;
static constexpr size_t MaxSearchedValues = 512;

bool Evaluator::mayAccessShared(const Call &C) {
  SmallVector<const Term *, 32> Pending{C.This.T};
  // A call that is skipped would have to be taken to use a marked value.
  for (const Value &Argument : C.Arguments) {
    if (Argument.Undefined)
      return true;
    Pending.push_back(Argument.T);
  }
  llvm::SmallPtrSet<const Object *, 8> Seen;
  for (size_t Next = 0; Next < std::min(Pending.size(), MaxSearchedValues);
       ++Next) {
    const Term *Given = Pending[Next];
    const Object *Base = Given ? baseOf(Given) : nullptr;
    if (Given && !Base && Watcher->isShared(Given))
      return true;
    // A kernel's parameters hold no address in shared memory.
    if (!Base || Base->Kind != Object::Local || !Seen.insert(Base).second)
      continue;
    for (const Cell &Part :
         ArrayRef(Base->Contents)
             .take_front(Base->Declaration && Base->Declaration.as<ValueDecl>()
                                                  ->getType()
                                                  ->isArrayType()
                             ? MaxAddressCells
                             : MaxSearchedValues)) {
      if (Part.Content.Undefined)
        return true;
      if (!isa<Opaque>(Part.Content.T))
        Pending.push_back(Part.Content.T);
    }
  }
  return false;
}

Value Evaluator::callWatched(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (Callee.Effects & CompletesAccesses)
    return enter(C);
  if (Watcher->IsMuted)
    return callOptional(C);
  if (Watcher->needs(Callee.Decl)) {
    llvm::SaveAndRestore Needed(IsInNeededCall, true);
    return enter(C);
  }
  if (IsInOptionalCall)
    return callOptional(C);
  if (Callee.mustRun() || Callee.Effects & (AccessesInPtx | NamesShared) ||
      mayAccessShared(C))
    return enter(C);
  // A small result is most likely an index.
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee.Decl);
  QualType Made = Constructor ? Constructor->getFunctionObjectParameterType()
                              : Callee.Decl->getReturnType();
  llvm::SaveAndRestore Needed(
      IsInNeededCall,
      IsInNeededCall || (!Made->isVoidType() && !Made->isFloatingType() &&
                         Types.bitsOf(Made) <= MaxIndexBits));
  return callOptional(C);
}

Value Evaluator::handOver(const Call &C, Imprecision Why,
                          ArrayRef<Value> Inputs, ArrayRef<Place> Written) {
  M.Latest = C.At;
  bool Writes = C.Callee.Effects & (Effect::Writes | StoresInPtx);
  for (const Place &Where : Written)
    Watcher->handOver(Where, Writes, Why);
  for (const Value &Argument : C.Arguments)
    if (!baseOf(Argument.T) && Why == Imprecision::OpaqueCode)
      Watcher->handOver({Argument, 8}, false, Why);
  Value Marks;
  for (const Value &Input : Inputs)
    if (Input.Undefined)
      Marks = M.V.dependOn(Marks, Input);
  if (Marks.Undefined &&
      ((Writes && !Written.empty()) || Why == Imprecision::OpaqueCode))
    Watcher->use(Marks, AccessWatcher::Other);
  return M.V.perhapsUndefined(Marks);
}

} // namespace cuda_warp

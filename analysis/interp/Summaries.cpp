// What is left of a call that is not walked: its result and all that it may
// have written become unknowns.

#include "analysis/interp/Evaluator.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {

/// Pointers are followed through this many objects.
static constexpr unsigned MaxReachedObjects = 64;

static bool isDeclaredConst(const Object &Local) {
  return Local.Declaration &&
         Local.Declaration.as<ValueDecl>()->getType().isConstQualified();
}

/// How the result of host code without a body follows from its arguments, if
/// more can be said than that it does.
static std::optional<Definition> definitionOfUnseen(const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  QualType Result = Function->getReturnType();
  // A library's status or handle says nothing of the size that it was given.
  if (!isUserCode(Function) && Function->isExternC() &&
      (Result->isEnumeralType() || Result->isPointerType()))
    return Definition();
  // `atoi(text)` can be anything, but `round_up(n)` and `tensor.size()` cannot.
  for (auto [Parameter, Argument] :
       llvm::zip(Function->parameters(), C.Arguments))
    if (QualType Type = Parameter->getType();
        !isa<Known>(Argument.T) &&
        !(Type->isPointerType() && Type->getPointeeType()->isCharType()))
      return std::nullopt;
  if (C.This.T || !Result->isIntegerType() || Function->isVariadic())
    return std::nullopt;
  return Definition{.Kind = Definition::Input,
                    .Origin = static_cast<const ValueDecl *>(Function)};
}

Evaluator::Reach Evaluator::reachOf(const Call &C, Imprecision Why) {
  const FunctionDecl *Function = C.Callee.Decl;
  Reach Found;
  SmallVector<std::pair<const Term *, QualType>> Pending;
  auto Follow = [&](const Value &Pointer, QualType Pointee) {
    if (const auto *Options = dyn_cast<Choice>(Pointer.T)) {
      Found.Inputs.push_back(Pointer);
      for (const Choice::Arm &Arm : Options->Arms)
        Pending.push_back({Arm.Value, Pointee});
    } else {
      Pending.push_back({Pointer.T, Pointee});
    }
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (C.This.T && Method && !Method->isStatic() &&
      !isa<CXXConstructorDecl>(Method))
    Follow(C.This, Method->getFunctionObjectParameterType());
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    // Builtins that check their own arguments declare no parameters.
    QualType Type = Index < Function->getNumParams()
                        ? Function->getParamDecl(Index)->getType()
                        : Context.VoidPtrTy;
    Found.Inputs.push_back(Argument);
    if (Type->isPointerOrReferenceType())
      Follow(Argument, Type->getPointeeType());
    else if (Layout::isAggregate(Type))
      Follow(Argument, Type.withConst());
    else if (pointsToLocal(Argument.T))
      Follow(Argument, Context.VoidTy);
  }

  for (unsigned Next = 0; Next < Pending.size(); ++Next) {
    auto [Pointer, Type] = Pending[Next];
    const Object *Base = baseOf(Pointer);
    Found.Inputs.push_back(Base && Base->HasEscaped
                               ? unknown(Imprecision::EscapedLocal)
                               : Value(Pointer));
    if (Concrete && !Base && !Type.isConstQualified())
      Found.Outside.push_back(
          {Pointer, std::max<uint64_t>(Types.bitsOf(Type), 8)});
    if (!Base || !Base->isTracked() || Types.isEmpty(Type))
      continue;
    if (Next > MaxReachedObjects) {
      escape(Pointer);
      Found.Inputs.push_back(unknown(Why));
      continue;
    }
    bool IsRaw = Type->isVoidType() || Type->isCharType();
    Place Extent = M.Mem.extentOf(Pointer, IsRaw ? 0 : Types.bitsOf(Type));
    if (!Concrete || Why != Imprecision::SkippedCall ||
        (Watcher && Watcher->FollowsValues))
      for (const Cell &Part : M.Mem.contentsOf(Extent))
        Found.Inputs.push_back(Part.Content);
    bool IsWritable =
        !Type.isConstQualified() || hasMutableParts(Type) ||
        (C.Callee.Effects & CastsAwayConst && !isDeclaredConst(*Base));
    if (IsWritable && Base->Kind == Object::Local)
      Found.Writable.push_back({Extent, Type});
    for (const Layout::Pointer &Inner : Types.pointersIn(Type))
      Follow(M.Mem.load({Pointer, 64, Inner.BitOffset}), Inner.Pointee);
  }
  return Found;
}

Value Evaluator::summarize(const Call &C, Imprecision Why,
                           ArrayRef<Value> Lost) {
  const FunctionInfo &Callee = C.Callee;
  const FunctionDecl *Function = Callee.Decl;
  bool IsUnseen = Why == Imprecision::OpaqueCode;
  M.Log.CallsUnseenCode |= IsUnseen;
  auto [Inputs, Writable, Outside] = reachOf(C, Why);
  llvm::append_range(Inputs, Lost);
  Value Marks = Watcher ? handOver(C, Why, Inputs, Outside) : Value();

  auto Produce = [&] {
    if (Concrete && Why == Imprecision::SkippedCall)
      return M.V.dependOn(
          M.T.opaque(M.T.eachThread(), Why, {.Origin = Function}), Marks);
    Value Result = M.V.functionOf(
        Inputs, Why,
        Callee.Effects & Varies || IsUnseen ? M.T.eachThread() : nullptr);
    // Only plain arithmetic is sure to depend on all its operands.
    bool IsArithmetic =
        Callee.Model && !Callee.Body && !IsUnseen && !Function->isVariadic();
    return IsArithmetic ? Result : M.V.perhapsUndefined(Result);
  };
  Value Result = Produce();
  if (auto Source =
          Host && !Callee.Body && (IsUnseen || Callee.Effects & Writes)
              ? definitionOfUnseen(C)
              : std::nullopt)
    Result.T = M.T.opaque(M.T.wholeBlock(), M.T.whyUnknown(Result.T), *Source);
  Inputs = {Result};
  M.noteUse(Value(nullptr, IsUnseen ? Result.From : 0), C.At);
  if (Callee.Effects & CallsUnseenCode ||
      (Callee.Body && Callee.Effects & Writes))
    M.Mem.forgetExposed();

  bool Constructs = isa<CXXConstructorDecl>(Function);
  QualType Made =
      Constructs
          ? cast<CXXMethodDecl>(Function)->getFunctionObjectParameterType()
          : Function->getReturnType();
  auto CanPointTo = [&](QualType Holder, QualType Pointee) {
    return llvm::any_of(
        Types.pointersIn(Holder), [&](const Layout::Pointer &Kept) {
          return !Kept.Pointee.isConstQualified() &&
                 (Pointee.isNull() ||
                  Context.hasSameUnqualifiedType(Kept.Pointee, Pointee));
        });
  };
  bool MayKeepAny = (IsUnseen && !Callee.Body) || CanPointTo(Made, {}) ||
                    (Host && Callee.Effects & CallsUnseenCode);
  bool MayWrite = Callee.Effects & Writes || Callee.Operations.any();
  for (const auto &[Extent, Type] : Writable) {
    bool MayKeep =
        MayKeepAny || (Callee.Body && MayWrite &&
                       llvm::any_of(Writable, [&](const auto &Other) {
                         return CanPointTo(Other.second, Type);
                       }));
    if (MayKeep && !Host) {
      if (Concrete)
        Concrete->noteEscape(Function);
      escape(Extent.Address.T);
      continue;
    }
    if (Concrete && MayWrite &&
        llvm::any_of(M.Mem.contentsOf(Extent), [](const Cell &Part) {
          return pointsToLocal(Part.Content.T);
        }))
      Concrete->noteEscape(Function);
    if (MayWrite || MayKeep)
      M.Mem.forget(Extent, Produce());
    // Host code hands out many addresses. What it then assigns holds until the
    // next call that may write through one.
    if (MayKeep)
      M.Mem.expose(Extent);
  }
  if (Callee.Effects & (Writes | StoresInPtx))
    for (const Place &Written : Outside)
      Concrete->keep(Written, Result.T);

  if (Constructs)
    fill(C.This, Made, Result);
  else if (C.ResultAddress.T)
    fill(C.ResultAddress, Made, Result);
  return Made->isBooleanType() ? M.V.truthOf(Result) : Result;
}

} // namespace cuda_warp

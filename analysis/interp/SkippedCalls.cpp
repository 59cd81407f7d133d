// Calls that are not walked: those without a body, and those that are too long.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

/// Pointers are followed through this many objects.
static constexpr unsigned MaxReachedObjects = 64;

/// A host call that may build a block shape gets this many times the allowance.
static constexpr uint64_t ShapeBuilderFactor = 50;

static bool holdsShape(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl())
    return false;
  auto Holds = [](const auto &Part) {
    return holdsShape(Part.getType()->getAsCXXRecordDecl());
  };
  return (Class->getIdentifier() && Class->getName() == "dim3") ||
         llvm::any_of(Class->bases(), Holds) ||
         llvm::any_of(llvm::make_pointee_range(Class->fields()), Holds);
}

static bool mayBuildShape(const FunctionDecl *Function) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    return holdsShape(Constructor->getParent());
  return holdsShape(Function->getReturnType()->getAsCXXRecordDecl()) ||
         llvm::any_of(Function->parameters(), [](const ParmVarDecl *Out) {
           return holdsShape(Out->getType()->getPointeeCXXRecordDecl()) &&
                  !Out->getType()->getPointeeType().isConstQualified();
         });
}

std::optional<int64_t> Evaluator::soleConstantOf(const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && !Method->isStatic() &&
      !Types.isEmpty(Method->getFunctionObjectParameterType()))
    return std::nullopt;
  std::optional<int64_t> Sole;
  for (auto [Parameter, Argument] :
       llvm::zip(Function->parameters(), C.Arguments)) {
    QualType Type = Parameter->getType().getNonReferenceType();
    if (Types.isEmpty(Type))
      continue;
    if (Sole || !Type->isIntegerType() || Type.isVolatileQualified())
      return std::nullopt;
    Value Number = Parameter->getType()->isReferenceType()
                       ? M.Mem.load({Argument, Types.bitsOf(Type)})
                       : Argument;
    Sole = constantOf(Number.T);
    // Provenance has to travel through the call.
    if (!Sole || Number.From || Number.Undefined)
      return std::nullopt;
  }
  return Sole;
}

Value Evaluator::callOptional(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  QualType Type = Callee.Decl->getReturnType();
  if (!Callee.isPure() || isa<CXXConstructorDecl>(Callee.Decl))
    return enterWithinAllowance(C);
  if (Type->isVoidType())
    return M.V.constant(0);

  // CuTe maps each register's number through a static layout, again and again.
  std::optional<int64_t> Argument =
      Type->isIntegerType() && !(Callee.Effects & Varies) ? soleConstantOf(C)
                                                          : std::nullopt;
  if (!Argument || *Argument != int32_t(*Argument))
    return enterWithinAllowance(C);
  if (Value Known = KnownResults.lookup({&Callee, *Argument}); Known.T)
    return Known;
  Value Result = enterWithinAllowance(C);
  if (!Halted && constantOf(Result.T))
    KnownResults[{&Callee, *Argument}] = Result;
  return Result;
}

Value Evaluator::enterWithinAllowance(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (TooLong.contains(&Callee))
    return summarize(C, Ignorance::SkippedCall);
  if (IsInOptionalCall)
    return enter(C);

  const Cond Active = M.Active, Exited = M.Exited;
  const Guard *Guards = M.Guards;
  const size_t OuterScope = Scopes.size(),
               OuterTemporaries = Temporaries.size();
  // A pass over a large block costs more steps, and earns more.
  uint64_t Allowance = M.Setting.CallAllowance * (1 + M.T.Threads / 256);
  if (Host && mayBuildShape(Callee.Decl))
    Allowance *= ShapeBuilderFactor;
  {
    llvm::SaveAndRestore Limit(StepLimit, M.T.Steps + Allowance);
    llvm::SaveAndRestore Optional(IsInOptionalCall, true);
    Value Result = enter(C);
    if (!Halted || !IsInOptionalCall)
      return Result;
  }
  Halted = false;
  M.Active = Active;
  M.Exited = Exited;
  M.Guards = Guards;
  Scopes.resize(OuterScope);
  Temporaries.resize(OuterTemporaries);
  TooLong.insert(&Callee);
  return summarize(C, Ignorance::SkippedCall);
}

Value Evaluator::summarize(const Call &C, Ignorance Why) {
  const FunctionInfo &Callee = C.Callee;
  const FunctionDecl *Function = Callee.Decl;
  bool IsUnseen = Why == Ignorance::OpaqueCode;
  M.Log.CallsUnseenCode |= IsUnseen;

  // The call can read the locals that its arguments lead to, and write those
  // that they lead to without const.
  SmallVector<Value> Inputs;
  SmallVector<Place> Writable;
  SmallVector<std::pair<const Term *, QualType>> Pending;
  auto Reach = [&](const Value &Pointer, QualType Pointee) {
    if (const auto *Options = dyn_cast<Choice>(Pointer.T)) {
      Inputs.push_back(Pointer);
      for (const Choice::Arm &Arm : Options->Arms)
        Pending.push_back({Arm.Value, Pointee});
    } else {
      Pending.push_back({Pointer.T, Pointee});
    }
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  bool Constructs = isa<CXXConstructorDecl>(Function);
  if (C.This.T && Method && !Method->isStatic() && !Constructs)
    Reach(C.This, Method->getFunctionObjectParameterType());
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    // Builtins that check their own arguments declare no parameters.
    QualType Type = Index < Function->getNumParams()
                        ? Function->getParamDecl(Index)->getType()
                        : Context.VoidPtrTy;
    Inputs.push_back(Argument);
    if (Type->isPointerOrReferenceType())
      Reach(Argument, Type->getPointeeType());
    else if (Layout::isAggregate(Type))
      Reach(Argument, Type.withConst());
    else if (IsUnseen)
      escape(Argument.T);
  }
  for (unsigned Next = 0; Next < Pending.size(); ++Next) {
    auto [Pointer, Type] = Pending[Next];
    const Object *Base = baseOf(Pointer);
    Inputs.push_back(Base && Base->HasEscaped ? unknown(Ignorance::EscapedLocal)
                                              : Value(Pointer));
    if (!Base || !Base->isTracked() || Types.isEmpty(Type))
      continue;
    if (Next > MaxReachedObjects) {
      escape(Pointer);
      Inputs.push_back(unknown(Why));
      continue;
    }
    bool IsRaw = Type->isVoidType() || Type->isCharType();
    Place Extent = M.Mem.extentOf(Pointer, IsRaw ? 0 : Types.bitsOf(Type));
    for (const Cell &Part : M.Mem.contentsOf(Extent))
      Inputs.push_back(Part.Content);
    if (!Type.isConstQualified() && Base->Kind == Object::Local)
      Writable.push_back(Extent);
    for (const Layout::Pointer &Inner : Types.pointersIn(Type))
      Reach(M.Mem.load({Pointer, 64, Inner.BitOffset}), Inner.Pointee);
  }

  auto Produce = [&] {
    Value Result = M.V.functionOf(
        Inputs, Why,
        Callee.Effects & Varies || IsUnseen ? M.T.eachThread() : nullptr);
    // Only plain arithmetic is sure to depend on all its operands.
    if (!Callee.Model || Function->isVariadic())
      Result.Undefined = nullptr;
    return Result;
  };
  Value Result = Produce();
  Inputs = {Result};
  M.noteUse(Value(nullptr, IsUnseen ? Result.From : 0), C.At);

  QualType Made = Constructs ? Method->getFunctionObjectParameterType()
                             : Function->getReturnType();
  bool MayKeepPointers =
      (IsUnseen && !Callee.Body) ||
      llvm::any_of(Types.pointersIn(Made), [](const Layout::Pointer &Kept) {
        return !Kept.Pointee.isConstQualified();
      });
  bool MayWrite = Callee.Effects & Writes || Callee.Operations;
  for (const Place &Extent : Writable) {
    // Host code hands out many addresses, and hardly ever writes through one
    // later; forgetting once keeps `config.blockDim = ...` after a memset.
    if (MayKeepPointers && !Host)
      escape(Extent.Address.T);
    else if (MayWrite || MayKeepPointers)
      M.Mem.forget(Extent, Produce());
  }
  if (Constructs)
    fill(C.This, Made, Result);
  else if (C.ResultAddress.T)
    fill(C.ResultAddress, Made, Result);
  return Made->isBooleanType() ? M.V.truthOf(Result) : Result;
}

} // namespace cuda_warp

// Calls that reach no operation. They are walked only while that stays cheap.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

/// A host call that may build a block shape gets this many times the allowance.
static constexpr uint64_t ShapeBuilderFactor = 50;
/// The same for the calls of a function whose result has turned out to matter.
static constexpr uint64_t NeededCallFactor = 200;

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

/// As a tensor's size is, which has several ways to be looked up. Each test of
/// it would multiply them.
static bool isOneOfUnknowns(const Term *Result) {
  const auto *Options = dyn_cast<Choice>(Result);
  return Options && llvm::all_of(Options->Arms, [](Choice::Arm Arm) {
           return isa<Opaque>(Arm.Value);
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
  if (!Callee.isPure() || isa<CXXConstructorDecl>(Callee.Decl) ||
      (Concrete && Callee.Effects & (StoresInPtx | Orders)))
    return enterWithinAllowance(C);
  if (Type->isVoidType() && !(Callee.Effects & Asserts))
    return M.V.constant(0);

  // CuTe maps each register's number through a static layout, again and again.
  std::optional<int64_t> Argument =
      Type->isIntegerType() && !(Callee.Effects & Varies) ? soleConstantOf(C)
                                                          : std::nullopt;
  if (!Argument || *Argument != int32_t(*Argument))
    return enterWithinAllowance(C);
  std::tuple Key{&Callee, *Argument, M.Active};
  if (Value Known = KnownResults.lookup(Key); Known.T)
    return Known;
  Value Result = enterWithinAllowance(C);
  if (!Halted && constantOf(Result.T))
    KnownResults[Key] = Result;
  return Result;
}

Value Evaluator::enterWithinAllowance(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (TooLong.contains({&Callee, IsInNeededCall}))
    return summarize(C, Imprecision::SkippedCall);
  if (IsInOptionalCall)
    return enter(C);

  const Cond Active = M.Active, Exited = M.Exited;
  const Guard *Guards = M.Guards;
  const size_t OuterScope = Scopes.size(),
               OuterTemporaries = Temporaries.size();
  // A pass over a large block costs more steps, and earns more.
  uint64_t Allowance = M.Setting.CallAllowance * (1 + M.T.Threads / 256);
  if (Host && !M.Setting.WantsNumbers && mayBuildShape(Callee.Decl))
    Allowance *= ShapeBuilderFactor;
  if (IsInNeededCall)
    Allowance *= NeededCallFactor;
  Memory::Overwrites Unfinished{M.Mem.reserveSerial()};
  {
    llvm::SaveAndRestore Watched(M.Mem.Watcher, &Unfinished);
    llvm::SaveAndRestore Limit(StepLimit, M.T.Steps + Allowance);
    llvm::SaveAndRestore Optional(IsInOptionalCall, true);
    Value Result = enter(C);
    if (!Halted && Host && !Host->needsEveryTest() && isOneOfUnknowns(Result.T))
      Result.T = M.T.abstract(Result.T);
    if (!Halted || !IsInOptionalCall)
      return Result;
  }
  Halted = false;
  M.Active = Active;
  M.Exited = Exited;
  M.Guards = Guards;
  Scopes.resize(OuterScope);
  Temporaries.resize(OuterTemporaries);
  TooLong.insert({&Callee, IsInNeededCall});
  return summarize(C, Imprecision::SkippedCall, Unfinished.Lost);
}

} // namespace cuda_warp

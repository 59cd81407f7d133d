// Starting a run, its budgets, and the lifetime of objects.

#include "analysis/interp/Evaluator.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Only this many elements of an array have their destructor walked.
static constexpr uint64_t MaxDestroyedElements = 64;

void Evaluator::run(const FunctionDecl *Root, ArrayRef<KnownArgument> Known,
                    ArrayRef<AlignedArgument> Aligned) {
  StepLimit = std::min(M.U.Options.StepBudget, M.Setting.StepLimit);
  for (const auto &[Name, Number] : M.Setting.Registers)
    M.SpecialRegisters[Name] = M.V.constant(Number);
  const FunctionInfo &Info = M.U.Graph.infoOf(Root);
  IsInHostPass =
      Host && !Root->hasAttr<CUDAGlobalAttr>() &&
      (Root->hasAttr<CUDAHostAttr>() || !Root->hasAttr<CUDADeviceAttr>());
  auto Uniform = [&](const Definition &Source, unsigned LowZeroBits = 0) {
    Opaque *Input =
        M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue, Source);
    Input->LowZeroBits = LowZeroBits;
    return Value(Input);
  };

  SmallVector<Value> Arguments;
  for (auto [Index, Parameter] : llvm::enumerate(Info.Decl->parameters())) {
    QualType Type = Parameter->getType().getNonReferenceType();
    Value Address = allocate(Type, Parameter);
    fill(Address, Type,
         Uniform({.Kind = Definition::Input,
                  .Origin = static_cast<const ValueDecl *>(Parameter)}));
    for (const AlignedArgument &Bits : Aligned)
      if (Bits.Parameter == Index)
        M.Mem.store({Address, Bits.End - Bits.Begin, Bits.Begin},
                    Uniform({}, Bits.LowZeroBits));
    for (const KnownArgument &Bits : Known)
      if (Bits.Parameter == Index)
        M.Mem.store({Address, Bits.End - Bits.Begin, Bits.Begin},
                    M.V.constant(Bits.Number));
    // Its address goes to asm, as a tensor map's does, but nothing writes it.
    if (Concrete && Type.isConstQualified() && !hasMutableParts(Type))
      baseOf(Address.T)->Kind = Object::Constant;

    bool IsByAddress =
        Parameter->getType()->isReferenceType() || Layout::isAggregate(Type);
    Arguments.push_back(
        IsByAddress ? Address : load({Address, Types.bitsOf(Type)}, Type));
  }
  Value This;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Info.Decl);
      Method && Method->isImplicitObjectMemberFunction()) {
    QualType Class = Method->getFunctionObjectParameterType();
    // A member is no free input, since the class may keep it within rules.
    fill(This = allocate(Class), Class, Uniform({}));
  }
  enter({Info, nullptr, This, Arguments, allocate(Root->getReturnType())});
}

void Evaluator::runOut(const Stmt *At) {
  if (Halted)
    return;
  if (M.IsStopped) {
    Halted = true;
    IsInOptionalCall = false;
  } else if (M.Conds.isExhausted() || M.hasTooManySites()) {
    IsInOptionalCall = false;
    giveUp(M.hasTooManySites() ? GapKind::SiteBudget : GapKind::ConditionBudget,
           At);
  } else {
    giveUp(Nesting > Step::MaxNesting ? GapKind::NestingBudget
                                      : GapKind::StepBudget,
           At);
  }
}

void Evaluator::giveUp(GapKind Kind, const Stmt *At) {
  // An optional call is skipped instead. The start of a long chain of operators
  // is as deep as the chain, so its operator stands for it.
  if (!std::exchange(Halted, true) && !IsInOptionalCall)
    M.addGap({Kind, isa_and_present<Expr>(At) ? cast<Expr>(At)->getExprLoc()
                    : At                      ? At->getBeginLoc()
                                              : SourceLocation()});
}

Value Evaluator::allocateForGood(QualType Type, const ValueDecl *Decl) {
  return M.T.addressOf(M.Mem.create(Object::Local, Types.bitsOf(Type), Decl));
}

Value Evaluator::allocate(QualType Type, const ValueDecl *Decl) {
  if (!Concrete)
    return allocateForGood(Type, Decl);
  if (DeadLocals.empty())
    return LiveLocals.emplace_back(allocateForGood(Type, Decl));
  Value Address = LiveLocals.emplace_back(DeadLocals.back());
  DeadLocals.pop_back();
  M.Mem.recycle(*baseOf(Address.T), Types.bitsOf(Type), Decl);
  return Address;
}

void Evaluator::release(size_t Keep) {
  for (; LiveLocals.size() > Keep; LiveLocals.pop_back())
    DeadLocals.push_back(LiveLocals.back());
}

void Evaluator::addCleanup(std::vector<Cleanup> &To, const Value &Address,
                           QualType Type, const Stmt *At) {
  if (destructorOf(Type))
    To.push_back({Address, Type, M.Active, M.Guards, At});
}

/// Every thread that built an object destroys it, whichever way it left the
/// scope, so one walk of the destructor serves them all.
void Evaluator::runCleanups(std::vector<Cleanup> &From, size_t Keep) {
  while (From.size() > Keep) {
    Cleanup Last = From.back();
    From.pop_back();
    llvm::SaveAndRestore Guards(M.Guards, Last.Guards);
    Cond Continuing =
        std::exchange(M.Active, M.Conds.without(Last.Owners, M.Exited));
    destroy(Last.Address, Last.Type, Last.At);
    M.Active = M.Conds.without(Continuing, M.Exited);
  }
}

void Evaluator::destroy(const Value &Address, QualType Type, const Stmt *At) {
  const CXXDestructorDecl *Destructor = destructorOf(Type);
  if (!Destructor || Halted || M.Active == Never)
    return;
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type)) {
    QualType Element = Array->getElementType();
    for (uint64_t Index = std::min(Array->getZExtSize(), MaxDestroyedElements);
         Index--;)
      destroy(M.V.offset(Address, Index * Types.strideOf(Element)), Element,
              At);
    return;
  }
  // What else a destructor writes matters, but not its own object's end.
  if (const FunctionInfo &Info = M.U.Graph.infoOf(Destructor);
      !Info.isPure() && (Info.Body || Info.mustRun()))
    invoke({Info, At, Address});
}

void Evaluator::destroyParts(const CXXRecordDecl *Class) {
  if (Class->isUnion())
    return;
  const Stmt *At = frame().Function->getBody();
  SmallVector<const FieldDecl *> Fields(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    destroy(M.V.offset(frame().This, Types.bitOffsetOf(Field) / 8),
            Field->getType(), At);
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    destroy(M.V.offset(frame().This,
                       Types.byteOffsetOf(Base.getType()->getAsCXXRecordDecl(),
                                          Class)),
            Base.getType(), At);
}

} // namespace cuda_warp

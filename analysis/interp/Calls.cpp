// Calls: finding the callee, and walking its body.

#include "analysis/interp/Evaluator.h"
#include "analysis/source/Names.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;

namespace cuda_warp {

static constexpr unsigned MaxCallDepth = 200;

/// The function that a lambda's conversion to a pointer stands for.
static const FunctionDecl *lambdaBehind(const FunctionDecl *Function) {
  const auto *Invoker = dyn_cast<CXXMethodDecl>(Function);
  return Invoker && Invoker->isLambdaStaticInvoker() &&
                 !Invoker->getParent()->isGenericLambda()
             ? Invoker->getParent()->getLambdaCallOperator()
             : Function;
}

/// The lambda without parameters that \p Argument wraps in a std::function.
static const LambdaExpr *callbackIn(const Expr *Argument) {
  const auto *Wrap = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
  if (!Wrap || Wrap->getNumArgs() != 1 ||
      !hasName(Wrap->getConstructor(), "std::function::function"))
    return nullptr;
  const auto *Lambda = dyn_cast<LambdaExpr>(Wrap->getArg(0)->IgnoreImplicit());
  return Lambda && Lambda->getCallOperator()->param_empty() &&
                 !Lambda->isGenericLambda()
             ? Lambda
             : nullptr;
}

Value Evaluator::evaluateCall(const CallExpr *E, const Value *Target) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
    return evaluateLaunch(Launch);
  const FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  ArrayRef<const Expr *> Operands(E->getArgs(), E->getNumArgs());
  if (unsigned Builtin = Callee ? Callee->getBuiltinID() : 0;
      Builtin && Context.BuiltinInfo.isUnevaluated(Builtin))
    return M.V.constant(0);
  if (isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()))
    return M.V.constant(0);

  Value This, Pointer;
  const Expr *Receiver = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E))
    Receiver = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Receiver = Operands.consume_front();
  if (Receiver)
    This = evaluate(Receiver);
  else if (!Callee)
    Pointer = evaluate(E->getCallee());
  SmallVector<Value> Arguments;
  for (const Expr *Operand : Operands) {
    // A std::function hides the call, but a timing helper makes it at once.
    if (const LambdaExpr *Callback = Host ? callbackIn(Operand) : nullptr)
      if (const FunctionInfo &Body =
              M.U.Graph.infoOf(Callback->getCallOperator());
          Body.Effects & Launches && Body.Decl->getReturnType()->isVoidType())
        invoke({Body, E, evaluate(Callback)});
    Arguments.push_back(evaluate(Operand));
  }
  Value ResultAddress = Target ? *Target : Value();

  if (Method && Method->isVirtual() && Receiver) {
    const auto *Name = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
    const Object *Whole = baseOf(This.T);
    if (Name && Name->hasQualifier())
      Callee = Method;
    else if (const auto *Final =
                 Method->getDevirtualizedMethod(Receiver, false))
      Callee = Final;
    else if (const CXXRecordDecl *Class =
                 Whole && Whole->Declaration &&
                         cast<Sum>(This.T)->Offset->Max == 0
                     ? Whole->Declaration.as<ValueDecl>()
                           ->getType()
                           ->getAsCXXRecordDecl()
                     : nullptr;
             Class && Class->isDynamicClass())
      Callee = Method->getCorrespondingMethodInClass(Class);
    else
      Callee = nullptr;
  }
  if (Callee || !Pointer.T)
    return callMethodOrFunction(E, Callee, This, Arguments, ResultAddress);

  // Each thread calls the function that its pointer holds.
  Choice::Arm Only{Always, Pointer.T};
  const auto *Options = dyn_cast<Choice>(Pointer.T);
  Cond Before = M.Active, After = Never;
  Value Result;
  for (auto [When, Address] : Options ? Options->Arms : ArrayRef(Only)) {
    M.Active = M.Conds.both(Before, When);
    if (M.Active == Never)
      continue;
    const Object *Base = baseOf(Address);
    Callee = Base && Base->Kind == Object::Function
                 ? lambdaBehind(
                       cast<FunctionDecl>(Base->Declaration.as<ValueDecl>()))
                 : nullptr;
    Value Own = callMethodOrFunction(E, Callee, This, Arguments, ResultAddress);
    Result = Result.T ? M.V.choose(When, Own, Result) : Own;
    After = M.Conds.either(After, M.Active);
  }
  M.Active = After;
  return Result.T ? Result : M.V.constant(0);
}

Value Evaluator::callMethodOrFunction(const CallExpr *E,
                                      const FunctionDecl *Callee,
                                      const Value &This,
                                      ArrayRef<Value> Arguments,
                                      const Value &ResultAddress) {
  if (Halted || M.Active == Never)
    return M.V.constant(0);
  if (!Callee && Host && M.Setting.WantsNumbers &&
      M.U.Known.callThroughPointer(M, E, Arguments))
    return M.V.constant(0);
  if (!Callee) {
    if (!Host && M.U.Graph.hasIndirectOperations())
      M.addGap({GapKind::IndirectCall, E->getBeginLoc()});
    M.Log.CallsUnseenCode = true;
    M.Mem.forgetExposed();
    for (const Value &Argument : Arguments)
      escape(Argument.T);
    if (This.T)
      escape(This.T);
    if (ResultAddress.T)
      fill(ResultAddress, E->getType(), unknown());
    return unknown();
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Method->isTrivial() && This.T) {
    QualType Class = Method->getFunctionObjectParameterType();
    if (Arguments.size() == 1 && !Types.isEmpty(Class))
      copyObject({This, Types.bitsOf(Class)}, Arguments[0], E);
    return This;
  }
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Callee);
      Conversion && Conversion->getParent()->isLambda() &&
      !Conversion->getParent()->isGenericLambda())
    return addressOfGlobal(Conversion->getParent()->getLambdaStaticInvoker());
  return invoke({M.U.Graph.infoOf(Callee), E, This, Arguments, ResultAddress});
}

Value Evaluator::invoke(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (Halted || M.Active == Never)
    return M.V.constant(0);
  if (Host && M.Setting.WantsNumbers)
    if (std::optional<Value> Result = callStandardLibrary(C))
      return *Result;
  if (Host && Callee.Decl->isNoReturn()) {
    M.exit();
    return M.V.constant(0);
  }
  return Callee.Model ? Callee.Model->evaluate(M, C, *this) : follow(C);
}

Value Evaluator::follow(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (!Callee.Body && Callee.Loss && !Host)
    M.addGap(*Callee.Loss);
  if (!Callee.Body || (IsInHostPass && !(Callee.Effects & Launches) &&
                       M.U.OnHost.rewrites(Callee.Decl)))
    return summarize(C, Imprecision::OpaqueCode);
  if (Concrete && Concrete->follows(Callee.Decl)) {
    llvm::SaveAndRestore Needed(IsInNeededCall, true);
    return enter(C);
  }
  bool MustRun =
      Host ? Host->follows(Callee)
      : Concrete
          ? Callee.Effects & (Orders | LacksCode | Exits | SharesRegisters) ||
                Concrete->enters(Callee.Decl)
          : Callee.mustRun();
  return MustRun ? enter(C) : Watcher ? callWatched(C) : callOptional(C);
}

Value Evaluator::evaluateLaunch(const CUDAKernelCallExpr *E) {
  Value Kernel = evaluate(E->getCallee());
  const CallExpr *Config = E->getConfig();
  // Where the device may launch, two pointers come before the grid.
  unsigned First = Config && Config->getNumArgs() &&
                           Config->getArg(0)->getType()->isPointerType()
                       ? 2
                       : 0;
  bool HasShape = Config && Config->getNumArgs() > First + 1;
  Value Grid = HasShape ? evaluate(Config->getArg(First)) : unknown();
  Value Block = HasShape ? evaluate(Config->getArg(First + 1)) : unknown();
  SmallVector<Value> Arguments;
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(Argument->isGLValue()
                            ? evaluate(Argument)
                            : materialize(Argument, Temporaries));
  if (Host && !Halted && M.Active != Never)
    Host->launch({E, Kernel, Grid, Block, [&](unsigned Index) {
                    return Index < Arguments.size() ? Arguments[Index]
                                                    : Value();
                  }});
  return M.V.constant(0);
}

/// Each arm of a dispatch has checks of its own, and a diagram of them all
/// grows exponentially. So one question stands for those that a call has made.
static void bundleExits(Machine &M, Cond Entered, Cond ExitedBefore) {
  constexpr size_t MaxQuestions = 4;
  Cond Fails = M.Conds.simplify(M.Exited, Entered);
  if (M.Conds.partsOf(Fails).Questions.size() <= MaxQuestions)
    return;
  Cond Bundle = M.T.ask(M.T.wholeBlock(), M.T.whyUnknown(Fails),
                        M.T.define(Definition::Copy, M.T.boolean(Fails)));
  M.Exited = M.Conds.either(ExitedBefore, M.Conds.both(Entered, Bundle));
}

Value Evaluator::enter(const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  unsigned Depth = M.Top ? frame().Depth + 1 : 0;
  if (Depth > MaxCallDepth) {
    giveUp(GapKind::CallDepthBudget, C.At);
    return M.V.constant(0);
  }
  if (C.Callee.Loss && !Host)
    M.addGap(*C.Callee.Loss);

  Activation Own{{M.Top, C.At, Function}};
  Own.Info = &C.Callee;
  Own.This = C.This;
  Own.Arguments = C.Arguments;
  Own.ResultAddress = C.ResultAddress;
  Own.Entry = M.Active;
  Own.EntryGuards = M.Guards;
  Own.EntrySerial = M.Mem.reserveSerial();
  Own.EntryLoop = M.Loop;
  Own.Depth = Depth;
  const Cond ExitedBefore = M.Exited;
  llvm::SaveAndRestore<Frame *> Top(M.Top, &Own);
  llvm::scope_exit EndLocals(
      [this, Outer = LiveLocals.size()] { release(Outer); });
  for (auto [Parameter, Argument] :
       llvm::zip(Function->parameters(), C.Arguments)) {
    QualType Type = Parameter->getType();
    Value Address = Argument;
    if (!Type->isReferenceType() && !Layout::isAggregate(Type)) {
      Address = allocate(Type, Parameter);
      M.Mem.store({Address, baseOf(Address.T)->Bits}, Argument);
    }
    Own.Locals[Parameter] = Address;
  }

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runInitializers(Constructor);
  execute(C.Callee.Body);
  land(nullptr);
  if (!Own.Jumped.empty() && !Halted)
    giveUp(GapKind::UnstructuredGoto,
           static_cast<const Stmt *>(Own.Jumped[0].first));
  if (Host && C.Callee.Effects & Launches)
    bundleExits(M, Own.Entry, ExitedBefore);
  M.Active = M.Conds.without(Own.Entry, M.Exited);
  if (M.Active == Own.Entry)
    M.Guards = Own.EntryGuards;
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function))
    destroyParts(Destructor->getParent());

  if (Own.MergedResult)
    return M.Mem.load({M.T.addressOf(*Own.MergedResult), 64});
  if (Own.Result.T)
    return Own.Result;
  return Function->getReturnType()->isVoidType() ? M.V.constant(0) : unknown();
}

} // namespace cuda_warp

// Calls: finding the callee, and walking its body or its model.

#include "analysis/Names.h"
#include "analysis/interp/Evaluator.h"
#include "analysis/models/Instructions.h"
#include "analysis/models/Libraries.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_warp {

static constexpr unsigned MaxCallDepth = 200;

Value Evaluator::evaluateLaunch(const CUDAKernelCallExpr *E) {
  Value Kernel = evaluate(E->getCallee());
  const CallExpr *Config = E->getConfig();
  // Where the device may launch, two pointers come before the grid.
  unsigned Place = Config && Config->getNumArgs() &&
                           Config->getArg(0)->getType()->isPointerType()
                       ? 3
                       : 1;
  Value Block = Config && Config->getNumArgs() > Place
                    ? evaluate(Config->getArg(Place))
                    : unknown();
  SmallVector<Value> Arguments;
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(Argument->isGLValue()
                            ? evaluate(Argument)
                            : materialize(Argument, Temporaries));
  if (Host && !Halted && M.Active != Never)
    Host->launch(E, Kernel, Block, Arguments);
  return M.V.constant(0);
}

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
                 Whole && Whole->Decl && cast<Sum>(This.T)->Offset->Max == 0
                     ? Whole->Decl->getType()->getAsCXXRecordDecl()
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
                 ? lambdaBehind(cast<FunctionDecl>(Base->Decl))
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
  if (!Callee) {
    if (!Host && M.U.Graph.hasIndirectOperations())
      M.Log.Gaps.push_back({GapKind::UnsupportedCode,
                            {},
                            "",
                            "a call whose target is a run-time value",
                            E->getBeginLoc()});
    M.Log.CallsUnseenCode = true;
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

/// Returns whether the primitive's body is worth walking.
bool Evaluator::recordBlockPrimitive(const Call &C) {
  const FunctionDecl *Method = C.Callee.Decl;
  std::optional<BlockShape> Declared = declaredBlockOf(Method);
  if (!Declared || topNamespaceOf(frame().Function) == "cub")
    return true;
  bool TakesCount = llvm::any_of(Method->parameters(), [](const auto *P) {
    return P->getName() == "num_valid";
  });
  M.record(BlockPrimitive, M.U.Paths.get({M.pathOf(frame()), C.At, Method, 1}),
           {M.V.constant(Declared->X), M.V.constant(Declared->Y),
            M.V.constant(Declared->Z), M.V.constant(TakesCount),
            C.This.T ? M.Mem.load({C.This, 64}) : M.V.constant(0)});
  // Inside a primitive with the wrong shape, every fault is this one again.
  return *Declared == M.Setting.Shape;
}

Value Evaluator::invoke(const Call &C) {
  const FunctionInfo &Callee = C.Callee;
  if (Halted || M.Active == Never)
    return M.V.constant(0);
  if (Callee.Model)
    return callIntrinsic(C);
  if (Host && Callee.Decl->isNoReturn()) {
    M.Exited = M.Conds.either(M.Exited, std::exchange(M.Active, Never));
    return M.V.constant(0);
  }
  if (Callee.Wrapper) {
    SmallVector<Value> Operands(C.Arguments);
    if (C.This.T)
      Operands.insert(Operands.begin(), C.This);
    M.record(*Callee.Wrapper, M.siteAt(C.At), Operands);
  }
  if (!Callee.Body) {
    if (Callee.Damage && !Host)
      M.Log.Gaps.push_back(*Callee.Damage);
    return summarize(C, Ignorance::OpaqueCode);
  }
  if (Callee.Operations & bitOf(BlockPrimitive) && !recordBlockPrimitive(C))
    return summarize(C, Ignorance::OpaqueCode);
  bool MustRun = Host ? Host->follows(Callee) : Callee.mustRun();
  return MustRun ? enter(C) : callOptional(C);
}

Value Evaluator::enter(const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  unsigned Depth = M.Top ? frame().Depth + 1 : 0;
  if (Depth > MaxCallDepth) {
    giveUp(GapKind::BudgetSpent, "call depth", C.At);
    return M.V.constant(0);
  }
  if (C.Callee.Damage && !Host)
    M.Log.Gaps.push_back(*C.Callee.Damage);

  Activation Own{{M.Top, C.At, Function}};
  Own.This = C.This;
  Own.Arguments = C.Arguments;
  Own.ResultAddress = C.ResultAddress;
  Own.Entry = M.Active;
  Own.EntryGuards = M.Guards;
  Own.EntrySerial = M.Mem.reserveSerial();
  Own.EntryLoop = M.Loop;
  Own.Depth = Depth;
  llvm::SaveAndRestore<Frame *> Top(M.Top, &Own);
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
    giveUp(GapKind::UnsupportedCode,
           "a goto that jumps back, or into a statement",
           static_cast<const Stmt *>(Own.Jumped[0].first));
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

Value Evaluator::callIntrinsic(const Call &C) {
  const Intrinsic &Model = C.Callee.Model;
  ArrayRef<Value> Arguments = C.Arguments;
  QualType Type = cast<Expr>(C.At)->getType();
  auto AsResult = [&](const Value &Bits) {
    std::optional<IntType> Integer = Types.integerType(Type);
    return Integer ? M.V.convert(Bits, *Integer, *Integer) : Bits;
  };
  if (Model.Kind == Intrinsic::Register)
    return AsResult(M.readRegister(Model.Ptx).value_or(unknown()));
  if (Model.Kind == Intrinsic::Identity && !Arguments.empty())
    return Arguments[0];
  if (Model.launches() && Host) {
    Host->launch(cast<CallExpr>(C.At), Model, Arguments);
    return M.T.opaque(M.T.wholeBlock(), Ignorance::RunTimeValue);
  }

  if (Model.Kind == Intrinsic::Instruction) {
    SmallVector<Value> Sources(Model.Operands.empty() ? Arguments
                                                      : ArrayRef<Value>());
    for (char Pick : Model.Operands)
      Sources.push_back(unsigned(Pick - '0') < Arguments.size()
                            ? Arguments[Pick - '0']
                            : M.V.constant(0));
    Value Result =
        cuda_warp::execute(M, {Model.Ptx, Model.Op, Sources, C.At})[0];
    // These two also hand results back through pointers.
    if (Model.Ptx == "wmma" || Model.Ptx == "match.all.sync")
      summarize(C, Ignorance::Memory);
    return AsResult(Result);
  }

  bool Copies = Model.Kind == Intrinsic::Copy;
  if ((Copies || Model.Kind == Intrinsic::Fill) && Arguments.size() == 3)
    if (std::optional<int64_t> Bytes = constantOf(Arguments[2].T);
        Bytes >= 0 && Bytes <= INT32_MAX &&
        (Copies || constantOf(Arguments[1].T) == 0)) {
      Place To{Arguments[0], uint64_t(*Bytes) * 8};
      if (Copies)
        copyObject(To, Arguments[1], cast<Expr>(C.At));
      else
        M.Mem.store(To, Arguments[1]);
      return Arguments[0];
    }
  if (Model.Kind == Intrinsic::Atomic) {
    M.mark(PollMark);
    for (const Value &Argument : Arguments)
      M.noteUse(Argument, C.At);
    return summarize(C, Ignorance::Memory);
  }
  return summarize(C, Ignorance::RunTimeValue);
}

} // namespace cuda_warp

// Calls that a model stands for: launches, built-ins and CUB's primitives.

#include "analysis/Names.h"
#include "analysis/interp/Evaluator.h"
#include "analysis/models/Instructions.h"
#include "analysis/models/Libraries.h"

using namespace clang;

namespace cuda_warp {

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

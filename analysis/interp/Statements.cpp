// Statements other than branches and loops.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

void Evaluator::executeReturn(const ReturnStmt *Return) {
  Activation &Call = frame();
  const Expr *Result = Return->getRetValue();
  const VarDecl *Named = Return->getNRVOCandidate();
  if (!Result || (Named && Named->isNRVOVariable()))
    return jump(nullptr);

  if (Result->isPRValue() && Layout::isAggregate(Result->getType())) {
    initialize(Call.ResultAddress, Result);
  } else if (Value Returned = evaluate(Result); M.Active == Call.Entry &&
                                                !Call.MergedResult &&
                                                M.Loop == Call.EntryLoop) {
    Call.Result = Returned;
  } else if (!Result->getType()->isVoidType()) {
    if (!Call.MergedResult) {
      Call.MergedResult = &M.Mem.create(Object::Local, 64);
      Call.MergedResult->Owners = Call.Entry;
      Call.MergedResult->GuardDepth = depthOf(Call.EntryGuards);
      Call.MergedResult->Serial = Call.EntrySerial;
    }
    M.Mem.store({M.T.addressOf(*Call.MergedResult), 64}, Returned);
  }
  jump(nullptr);
}

void Evaluator::executeAsm(const GCCAsmStmt *Asm) {
  SmallVector<Place> Outputs;
  SmallVector<Value> Operands;
  for (auto [Index, Output] : llvm::enumerate(Asm->outputs())) {
    Outputs.push_back(placeOf(Output, evaluate(Output)));
    Operands.push_back(Asm->isOutputPlusConstraint(Index)
                           ? load(Outputs.back(), Output->getType())
                           : Value());
  }
  for (auto [Index, Input] : llvm::enumerate(Asm->inputs())) {
    Value Operand = evaluate(Input);
    if (Input->isGLValue() && !Layout::isAggregate(Input->getType()))
      Operand = load(placeOf(Input, Operand), Input->getType());
    // A digit ties the input to that output.
    if (unsigned Tied = 0;
        !StringRef(Asm->getInputConstraint(Index)).getAsInteger(10, Tied) &&
        Tied < Outputs.size())
      Operands[Tied] = Operand;
    Operands.push_back(Operand);
  }
  if (Halted)
    return;
  M.U.Known.execute(M, Asm, Operands);
  for (auto [Index, Output] : llvm::enumerate(Asm->outputs())) {
    Value Result = Operands[Index];
    if (std::optional<IntType> Type = Types.integerType(Output->getType()))
      Result = M.V.convert(Result, *Type, *Type);
    M.Latest = Output;
    store(Outputs[Index], Result, Output);
  }
}

void Evaluator::declare(const VarDecl *Variable, const Stmt *At) {
  if (!Variable->hasLocalStorage() || isSharedVariable(Variable))
    return;
  Activation &Call = frame();
  QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  // Its value is a constant, which addressOf() fetches if anything asks.
  if (Variable->isConstexpr() && !isa<DecompositionDecl>(Variable))
    return;

  if (Type->isReferenceType()) {
    Value Referent = Init ? evaluate(Init) : unknown();
    Call.Locals[Variable] = Referent;
  } else {
    bool IsResult = Variable->isNRVOVariable() && Call.ResultAddress.T;
    Value Address = IsResult ? Call.ResultAddress : allocate(Type, Variable);
    Call.Locals[Variable] = Address;
    if (Init)
      initialize(Address, Init);
    else if (Variable->isInvalidDecl())
      fill(Address, Type, unknown());
    if (!IsResult) {
      baseOf(Address.T)->IsReadOnly =
          Type.isConstQualified() && Type->isScalarType();
      // Threads that jump past a declaration may still use the variable.
      if (Call.OpenLabels && !Init)
        baseOf(Address.T)->Owners = Call.Entry;
      addCleanup(Scopes, Address, Type, At);
    }
  }
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Parts->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder, At);
}

void Evaluator::executeBlock(const CompoundStmt *Block) {
  for (const Stmt *S : Block->body()) {
    if (Halted || (M.Active == Never && !frame().OpenLabels))
      break;
    if (S == M.Setting.Inserted.Before && M.Active != Never)
      M.U.Known.executeInserted(M);
    execute(S);
  }
}

/// Host code checks its tensors at length, and each check that may throw stays
/// in the condition of all that follows. A statement that does nothing but that
/// is taken to pass, unless its test is short enough to say something of a
/// size.
void Evaluator::executeForgettingChecks(const Stmt *S) {
  constexpr size_t MaxQuestions = 4;
  const Cond Before = M.Active, Exited = M.Exited;
  Memory::Journal Writes(M.Mem);
  executeNode(S);
  if (Halted || M.Active == Never || M.Exited == Exited ||
      !Writes.Before.empty())
    return;
  auto QuestionsIn = [&](Cond Threads) {
    return M.Conds.partsOf(Threads).Questions.size();
  };
  if (QuestionsIn(M.Active) <= QuestionsIn(Before) + MaxQuestions)
    return;
  M.Active = M.Conds.either(M.Active, M.Conds.without(M.Exited, Exited));
  M.Exited = Exited;
}

void Evaluator::execute(const Stmt *S) {
  if (S && Host && !IsInOptionalCall && !Host->needsEveryTest())
    executeForgettingChecks(S);
  else if (S)
    executeNode(S);
}

void Evaluator::executeNode(const Stmt *S) {
  Step Entered(*this, S);
  bool MayHoldLabel =
      frame().OpenLabels &&
      isa<CompoundStmt, SwitchCase, LabelStmt, AttributedStmt>(S);
  if (Halted || (M.Active == Never && !MayHoldLabel))
    return;
  if (!IsInOptionalCall && isa<Expr, GCCAsmStmt>(S))
    M.mark(Progress::Work);

  if (const auto *E = dyn_cast<Expr>(S)) {
    size_t Outer = Temporaries.size();
    evaluate(E);
    return runCleanups(Temporaries, Outer);
  }
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable, S);
    return;
  }

  size_t OuterScope = Scopes.size();
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    executeBlock(cast<CompoundStmt>(S));
    break;
  case Stmt::IfStmtClass:
    executeIf(cast<IfStmt>(S));
    break;
  case Stmt::SwitchStmtClass:
    executeSwitch(cast<SwitchStmt>(S));
    break;
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    execute(For->getInit());
    executeLoop({S, For->getCond(), For->getInc(), For->getConditionVariable(),
                 nullptr, For->getBody()});
    break;
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    for (const Stmt *Start : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
             For->getEndStmt()})
      execute(Start);
    executeLoop({S, For->getCond(), For->getInc(), nullptr,
                 For->getLoopVarStmt(), For->getBody()});
    break;
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    executeLoop({S, While->getCond(), nullptr, While->getConditionVariable(),
                 nullptr, While->getBody()});
    break;
  }
  case Stmt::DoStmtClass:
    executeLoop({S, cast<DoStmt>(S)->getCond(), nullptr, nullptr, nullptr,
                 cast<DoStmt>(S)->getBody(), /*TestsFirst=*/false});
    break;
  case Stmt::ReturnStmtClass:
    executeReturn(cast<ReturnStmt>(S));
    break;
  case Stmt::BreakStmtClass:
    return jump(BreakTarget);
  case Stmt::ContinueStmtClass:
    return jump(ContinueTarget);
  case Stmt::GotoStmtClass:
    // The walk only goes forward. Threads that never land end the run.
    ++frame().OpenLabels;
    return jump(cast<GotoStmt>(S)->getLabel()->getStmt());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return executeLabel(S, cast<SwitchCase>(S)->getSubStmt());
  case Stmt::LabelStmtClass:
    return executeLabel(S, cast<LabelStmt>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    return execute(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return execute(cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::GCCAsmStmtClass:
    return executeAsm(cast<GCCAsmStmt>(S));
  case Stmt::NullStmtClass:
    return;
  default:
    return giveUp(isa<IndirectGotoStmt>(S) ? GapKind::ComputedGoto
                                           : GapKind::UnknownStatement,
                  S);
  }
  runCleanups(Scopes, OuterScope);
}

} // namespace cuda_warp

// Statements other than loops.

#include "analysis/interp/Evaluator.h"
#include "analysis/models/InlinePtx.h"

using namespace clang;

namespace cuda_warp {

void Evaluator::jump(const void *Target) {
  Cond Threads = std::exchange(M.Active, Never);
  if (Threads != Never)
    frame().Jumped.push_back({Target, M.Conds.either(land(Target), Threads)});
}

Cond Evaluator::land(const void *Target) {
  Cond Threads = frame().jumpedTo(Target);
  llvm::erase_if(frame().Jumped,
                 [&](const auto &Entry) { return Entry.first == Target; });
  return Threads;
}

void Evaluator::branch(const Expr *Condition, const Value &Holds,
                       llvm::function_ref<void()> Then,
                       llvm::function_ref<void()> Else, bool ElseFirst) {
  struct Arm {
    Cond Entered, Left;
    const Guard *Own, *Last;
  } Arms[2];
  Cond Before = M.Active;
  const Guard *Outside = M.Guards;
  for (bool Side : {!ElseFirst, ElseFirst}) {
    M.Active = Before;
    M.Guards = Outside;
    M.enterGuard(Condition, Holds, Side);
    Arms[Side] = {M.Active, Never, M.Guards};
    if (M.Active != Never)
      Side ? Then() : Else();
    Arms[Side].Left = M.Active;
    Arms[Side].Last = M.Guards;
  }
  M.Active = M.Conds.either(Arms[0].Left, Arms[1].Left);
  M.Guards = Outside;
  if (M.Active == Before)
    return;

  // Threads have left, so the tests that let them go guard what follows.
  for (bool Side : {true, false}) {
    const Arm &This = Arms[Side], &Other = Arms[!Side];
    if (This.Left == This.Entered)
      continue;
    if (Other.Own != Outside && Other.Left != Never)
      M.pushGuard(*Other.Own);
    else if (This.Own != Outside && This.Left != Never)
      M.pushGuard(*This.Own);
    SmallVector<const Guard *> Inner;
    if (This.Left != Never)
      for (const Guard *G = This.Last; G && G->isInside(This.Own); G = G->Outer)
        Inner.push_back(G);
    for (const Guard *G : llvm::reverse(Inner))
      M.pushGuard(*G);
  }
}

static bool endsInReturn(const Stmt *S) {
  while (const auto *Block = dyn_cast_if_present<CompoundStmt>(S))
    S = Block->body_back();
  return isa_and_present<ReturnStmt>(S);
}

void Evaluator::executeIf(const IfStmt *If) {
  if (If->isConsteval())
    return execute(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  // Threads that are about to return have exited as far as the other arm can
  // tell, so their arm goes first.
  branch(
      If->getCond(), test(If->getCond()), [&] { execute(If->getThen()); },
      [&] { execute(If->getElse()); },
      endsInReturn(If->getElse()) && !endsInReturn(If->getThen()));
}

void Evaluator::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Expr *Subject = Switch->getCond();
  Value Selector = evaluate(Subject);
  IntType Type = Types.integerType(Subject->getType()).value_or(AddressType);

  Cond Before = M.Active, Unmatched = Before;
  const Guard *Outside = M.Guards;
  const void *Default = Switch;
  Value Provenance = M.V.truthOf(Selector, Subject);
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    auto Is = [&](Relation Rel, const Expr *Bound) {
      M.Active = Before;
      return M.T.compare(Rel, Selector.T, evaluate(Bound).T, Type);
    };
    Cond Matches = Case->caseStmtIsGNURange()
                       ? M.Conds.both(Is(Relation::GE, Case->getLHS()),
                                      Is(Relation::LE, Case->getRHS()))
                       : Is(Relation::EQ, Case->getLHS());
    M.Active = M.Conds.both(Unmatched, Matches);
    Unmatched = M.Conds.without(Unmatched, Matches);
    jump(Label);
  }
  M.Active = Unmatched;
  jump(Default);

  if (Selector.From & FromThread)
    M.pushGuard({nullptr, 0, Subject, false, Provenance.From, Provenance.Test,
                 M.pathOf(frame()), Before, Never});
  {
    llvm::SaveAndRestore<const Stmt *> Break(BreakTarget, Switch);
    ++frame().OpenLabels;
    execute(Switch->getBody());
    --frame().OpenLabels;
  }
  M.Active = M.Conds.either(M.Active, land(Switch));
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (land(Label) != Never)
      giveUp(GapKind::UnsupportedCode, "a case inside another statement",
             Label);
  if (M.Active == Before)
    M.Guards = Outside;
}

void Evaluator::executeLabel(const Stmt *Label, const Stmt *Next) {
  M.Active = M.Conds.either(M.Active, land(Label));
  execute(Next);
}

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
      Call.MergedResult->Guards = Call.EntryGuards;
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
  runInlinePtx(M, Asm, Operands);
  for (auto [Index, Output] : llvm::enumerate(Asm->outputs())) {
    Value Result = Operands[Index];
    if (std::optional<IntType> Type = Types.integerType(Output->getType()))
      Result = M.V.convert(Result, *Type, *Type);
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
    execute(S);
  }
}

void Evaluator::execute(const Stmt *S) {
  if (!S)
    return;
  Step Entered(*this, S);
  bool MayHoldLabel =
      frame().OpenLabels &&
      isa<CompoundStmt, SwitchCase, LabelStmt, AttributedStmt>(S);
  if (Halted || (M.Active == Never && !MayHoldLabel))
    return;
  if (!IsInOptionalCall && isa<Expr, GCCAsmStmt>(S))
    M.mark(WorkMark);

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
    return giveUp(GapKind::UnsupportedCode,
                  isa<IndirectGotoStmt>(S) ? "a computed goto"
                                           : "this kind of statement",
                  S);
  }
  runCleanups(Scopes, OuterScope);
}

} // namespace cuda_warp

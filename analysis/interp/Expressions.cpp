// Expressions other than operators, calls and initialisers.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

Value Evaluator::evaluate(const Expr *E) {
  Step Entered(*this, E);
  if (Entered.isIdle())
    return M.V.constant(0);
  Value Result = evaluateNode(E);
  M.Latest = E;
  if (IsInHostPass && differsOnHost(E)) {
    escape(Result.T);
    return unknown();
  }
  return M.Setting.Index && !Halted ? M.Setting.Index->valueOf(M, E, Result)
                                    : Result;
}

bool Evaluator::differsOnHost(const Expr *E) {
  if (isa<SubstNonTypeTemplateParmExpr>(E))
    return frame().Info->HasOtherArgumentsOnHost &&
           E->getType()->isIntegralOrEnumerationType();
  // A kernel is the same in both passes, or the program does not link.
  const auto *Member = dyn_cast<MemberExpr>(E);
  return (isa<IntegerLiteral, CXXBoolLiteralExpr, DeclRefExpr, ConstantExpr,
              UnaryExprOrTypeTraitExpr>(E) ||
          (Member &&
           isa<VarDecl, EnumConstantDecl>(Member->getMemberDecl()))) &&
         !E->getType()->isFunctionType() &&
         !E->getType()->isFunctionPointerType() &&
         M.U.OnHost.differs(E, frame().Function);
}

Value Evaluator::test(const Expr *Condition) {
  size_t Outer = Temporaries.size();
  Value Holds = M.V.truthOf(evaluate(Condition), Condition);
  runCleanups(Temporaries, Outer);
  return Holds;
}

Value Evaluator::evaluateCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  Value In = evaluate(Operand);
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return load(placeOf(Operand, In), Operand->getType());
  case CK_LValueToRValueBitCast:
    return load({In, Types.bitsOf(Cast->getType())}, Cast->getType());
  case CK_ArrayToPointerDecay:
    return M.Mem.pointIntoArray(In, Types.bitsOf(Operand->getType()));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    bool IsUp = Cast->getCastKind() != CK_BaseToDerived;
    QualType Derived = (IsUp ? Operand : Cast)->getType();
    const CXXRecordDecl *Class = Derived->isPointerType()
                                     ? Derived->getPointeeCXXRecordDecl()
                                     : Derived->getAsCXXRecordDecl();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Step : Cast->path()) {
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      Offset += Types.byteOffsetOf(Base, std::exchange(Class, Base));
    }
    return M.V.offset(In, IsUp ? Offset : -Offset);
  }
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return M.V.truthOf(In, Operand);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ToVoid:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_AddressSpaceConversion:
    return In;
  case CK_FloatingCast:
    return M.Setting.WantsNumbers
               ? convert(In, Operand->getType(), Cast->getType())
               : In;
  case CK_NullToPointer:
    return M.V.constant(0);
  default:
    return convert(In, Operand->getType(), Cast->getType());
  }
}

Value Evaluator::evaluateConditional(const AbstractConditionalOperator *E,
                                     const Value *Target) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
    Value Common = evaluate(Short->getCommon());
    frame().Locals[Short->getOpaqueValue()] = Common;
  }
  Value Holds = test(E->getCond()), Arms[2];
  Cond Before = M.Active, Takes = Never;
  auto Walk = [&](bool Side) {
    const Expr *Arm = Side ? E->getTrueExpr() : E->getFalseExpr();
    if (Side)
      Takes = M.Active;
    if (Target)
      initialize(*Target, Arm);
    else
      Arms[Side] = evaluate(Arm);
  };
  branch(E->getCond(), Holds, [&] { Walk(true); }, [&] { Walk(false); });
  if (!Arms[0].T && !Arms[1].T)
    return M.V.constant(0);
  Value Chosen =
      Arms[0].T && Arms[1].T
          ? M.V.choose(M.Conds.simplify(Takes, Before), Arms[1], Arms[0])
          : Arms[Arms[1].T != nullptr];
  return M.V.dependOn(Chosen, Holds);
}

Value Evaluator::evaluateStatements(const StmtExpr *E, const Value *Target) {
  size_t OuterScope = Scopes.size();
  Value Result = M.V.constant(0);
  for (const Stmt *S : E->getSubStmt()->body()) {
    const auto *Last =
        S == E->getSubStmt()->body_back() ? dyn_cast<Expr>(S) : nullptr;
    if (!Last)
      execute(S);
    else if (Target)
      initialize(*Target, Last);
    else
      Result = evaluate(Last);
  }
  runCleanups(Scopes, OuterScope);
  return Result;
}

/// Its operands may still hold operations, and may be changed in any way.
Value Evaluator::evaluateUnfamiliar(const Expr *E) {
  if (Expr::EvalResult Constant; !E->isValueDependent() &&
                                 E->getType()->isIntegralOrEnumerationType() &&
                                 E->EvaluateAsInt(Constant, Context))
    if (std::optional<Value> Number = constantValue(Constant.Val, E->getType()))
      return *Number;
  if (isa<AtomicExpr>(E))
    M.mark(Progress::Poll);
  for (const Stmt *Child : E->children())
    if (const auto *Operand = dyn_cast_if_present<Expr>(Child))
      escape(evaluate(Operand).T);
  return unknown();
}

Value Evaluator::evaluateNode(const Expr *E) {
  if (E->getType().isNull() || E->isTypeDependent())
    return unknown();
  if (E->isPRValue() && Layout::isAggregate(E->getType()))
    return materialize(E, Temporaries);

  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return M.V.constant(
        cast<IntegerLiteral>(E)->getValue().zextOrTrunc(64).getZExtValue());
  case Stmt::CXXBoolLiteralExprClass:
    return M.V.constant(cast<CXXBoolLiteralExpr>(E)->getValue());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return M.V.constant(0);
  case Stmt::FloatingLiteralClass:
    if (auto Bits = bitsOf(cast<FloatingLiteral>(E)->getValue()))
      return *Bits;
    [[fallthrough]];
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue);
  case Stmt::CXXThisExprClass:
    return capture(nullptr);

  case Stmt::DeclRefExprClass: {
    const ValueDecl *Name = cast<DeclRefExpr>(E)->getDecl();
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name))
      return constantValue(APValue(Enumerator->getInitVal()), E->getType())
          .value_or(M.V.constant(0));
    return addressOf(Name);
  }
  case Stmt::MemberExprClass:
    return addressOfMember(cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Element = cast<ArraySubscriptExpr>(E);
    const Expr *Base = Element->getBase(), *Index = Element->getIdx();
    if (!Base->getType()->isPointerType())
      return evaluateUnfamiliar(E);
    Value Start = evaluate(Base);
    return arithmetic(BO_Add, Start, Base->getType(), evaluate(Index),
                      Index->getType(), Base->getType());
  }
  case Stmt::OpaqueValueExprClass: {
    if (auto It = frame().Locals.find(E); It != frame().Locals.end())
      return It->second;
    const Expr *Source = cast<OpaqueValueExpr>(E)->getSourceExpr();
    return Source ? evaluate(Source) : unknown();
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const auto *Temporary = cast<MaterializeTemporaryExpr>(E);
    return materialize(Temporary->getSubExpr(),
                       Temporary->getExtendingDecl() ? Scopes : Temporaries);
  }
  case Stmt::CompoundLiteralExprClass:
    return E->isGLValue()
               ? materialize(cast<CompoundLiteralExpr>(E)->getInitializer(),
                             Scopes)
               : evaluate(cast<CompoundLiteralExpr>(E)->getInitializer());

  case Stmt::ParenExprClass:
    return evaluate(cast<ParenExpr>(E)->getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::PseudoObjectExprClass: {
    const Expr *Result = cast<PseudoObjectExpr>(E)->getResultExpr();
    return Result ? evaluate(Result) : unknown();
  }
  case Stmt::ConstantExprClass: {
    const auto *Constant = cast<ConstantExpr>(E);
    if (Constant->hasAPValueResult() && E->isPRValue())
      if (auto Number =
              constantValue(Constant->getAPValueResult(), E->getType()))
        return *Number;
    return evaluate(Constant->getSubExpr());
  }
  case Stmt::ExprWithCleanupsClass: {
    size_t Outer = Temporaries.size();
    Value Result = evaluate(cast<ExprWithCleanups>(E)->getSubExpr());
    runCleanups(Temporaries, Outer);
    return Result;
  }
  case Stmt::InitListExprClass:
    return cast<InitListExpr>(E)->getNumInits() == 1
               ? evaluate(cast<InitListExpr>(E)->getInit(0))
           : cast<InitListExpr>(E)->getNumInits() ? evaluateUnfamiliar(E)
                                                  : M.V.constant(0);
  case Stmt::StmtExprClass:
    return evaluateStatements(cast<StmtExpr>(E), nullptr);
  case Stmt::CXXNewExprClass: {
    const auto *New = cast<CXXNewExpr>(E);
    bool IsInPlace = New->getOperatorNew() && !New->isArray() &&
                     New->getNumPlacementArgs() == 1;
    Value Address = IsInPlace ? evaluate(New->getPlacementArg(0))
                              : allocateForGood(New->getAllocatedType());
    if (New->isArray())
      return unknown(Imprecision::Memory);
    if (New->hasInitializer())
      initialize(Address, New->getInitializer());
    return Address;
  }
  case Stmt::CXXThrowExprClass:
    M.exit();
    return M.V.constant(0);
  default:
    break;
  }

  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(Call, nullptr);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Unary);
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateConditional(Conditional, nullptr);
  return evaluateUnfamiliar(E);
}

} // namespace cuda_warp

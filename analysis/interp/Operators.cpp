// Built-in operators, with Clang's integer widths and signedness.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

static std::optional<Arith> arithmeticOf(BinaryOperatorKind Op) {
  static constexpr std::pair<BinaryOperatorKind, Arith> Table[] = {
      {BO_Add, Arith::Add}, {BO_Sub, Arith::Sub}, {BO_Mul, Arith::Mul},
      {BO_Div, Arith::Div}, {BO_Rem, Arith::Rem}, {BO_Shl, Arith::Shl},
      {BO_Shr, Arith::Shr}, {BO_And, Arith::And}, {BO_Or, Arith::Or},
      {BO_Xor, Arith::Xor}};
  for (auto [Kind, Same] : Table)
    if (Kind == Op)
      return Same;
  return std::nullopt;
}

static Relation relationOf(BinaryOperatorKind Op) {
  return Op == BO_EQ   ? Relation::EQ
         : Op == BO_NE ? Relation::NE
         : Op == BO_LT ? Relation::LT
         : Op == BO_LE ? Relation::LE
         : Op == BO_GT ? Relation::GT
                       : Relation::GE;
}

Value Evaluator::convert(const Value &V, QualType From, QualType To) {
  std::optional<IntType> In = Types.integerType(From),
                         Out = Types.integerType(To);
  if (!In || !Out) {
    if (std::optional<Value> Folded = convertFloat(V, From, To))
      return *Folded;
    escape(V.T);
    Value Result = M.V.functionOf(V, Imprecision::RunTimeValue);
    return To->isBooleanType() ? M.V.truthOf(Result) : Result;
  }
  return To->isBooleanType() ? M.V.truthOf(V) : M.V.convert(V, *In, *Out);
}

Value Evaluator::arithmetic(BinaryOperatorKind Op, const Value &Left,
                            QualType LeftType, const Value &Right,
                            QualType RightType, QualType Result) {
  auto StrideOf = [&](QualType Pointer) {
    return M.V.constant(Types.strideOf(Pointer->getPointeeType()));
  };
  constexpr IntType Distance{64, true};
  if (RightType->isPointerType()) {
    if (!LeftType->isPointerType())
      return arithmetic(Op, Right, RightType, Left, LeftType, Result);
    return M.V.apply(Arith::Div, M.V.apply(Arith::Sub, Left, Right, Distance),
                     StrideOf(LeftType), Distance);
  }
  if (auto Folded = combineFloats(Op, Left, Right, Result))
    return *Folded;
  std::optional<Arith> Operation = arithmeticOf(Op);
  std::optional<IntType> Type = Types.integerType(Result),
                         Index = Types.integerType(RightType);
  if (Watcher)
    for (const Value *Operand : {&Left, &Right})
      Watcher->use(*Operand, AccessWatcher::Arithmetic);
  if (!Operation || !Type || !Index)
    return M.V.functionOf({Left, Right}, Imprecision::RunTimeValue);
  if (!LeftType->isPointerType())
    return M.V.apply(*Operation, Left, Right, *Type);
  return M.V.apply(*Operation, Left,
                   M.V.apply(Arith::Mul, M.V.convert(Right, *Index, Distance),
                             StrideOf(LeftType), Distance),
                   AddressType);
}

Value Evaluator::evaluateUnary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  QualType Type = Operand->getType();
  Value In = evaluate(Operand);
  if (E->isIncrementDecrementOp()) {
    Place Counter = placeOf(Operand, In);
    Value Old = load(Counter, Type);
    Value One = convertFloat(M.V.constant(1), Context.IntTy, Type)
                    .value_or(M.V.constant(1));
    store(Counter,
          arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, Old, Type, One,
                     Context.IntTy, Type),
          E);
    return E->isPostfix() ? Old : In;
  }
  switch (E->getOpcode()) {
  case UO_LNot:
    return M.V.compare(Relation::EQ, In, M.V.constant(0), AddressType, E);
  case UO_Minus:
    return arithmetic(BO_Sub, M.V.constant(0), Type, In, Type, Type);
  case UO_Not:
    return arithmetic(BO_Xor, In, Type,
                      convert(M.V.constant(-1), Context.IntTy, Type), Type,
                      Type);
  case UO_Real:
  case UO_Imag:
  case UO_Coawait:
    escape(In.T);
    return unknown();
  default:
    return In;
  }
}

Value Evaluator::evaluateLogical(const BinaryOperator *E) {
  // The left value for which the right operand is evaluated at all.
  bool GoesOn = E->getOpcode() == BO_LAnd;
  Value Left = test(E->getLHS()), Right;
  auto Walk = [&] { Right = test(E->getRHS()); };
  auto Skip = [] {};
  if (GoesOn)
    branch(E->getLHS(), Left, Walk, Skip);
  else
    branch(E->getLHS(), Left, Skip, Walk);
  if (!Right.T)
    return Left;
  // If a constant settles it, the thread index is not why.
  if (!(Right.From & FromThread) && constantOf(Right.T) == !GoesOn)
    return Right;

  Cond L = M.T.isNonZero(Left.T), R = M.T.isNonZero(Right.T);
  Value Result =
      M.T.boolean(GoesOn ? M.Conds.both(L, R) : M.Conds.either(L, R));
  return M.V.dependOn(M.V.dependOn(Result, Left), M.V.perhapsUndefined(Right));
}

Value Evaluator::evaluateAssignment(const BinaryOperator *E) {
  const Expr *Target = E->getLHS();
  Value New = evaluate(E->getRHS());
  Value Address = evaluate(Target);
  Place To = placeOf(Target, Address);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    QualType Type = Target->getType(),
             Working = Compound->getComputationLHSType(),
             Result = Compound->getComputationResultType();
    New = convert(
        arithmetic(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                   convert(load(To, Type), Type, Working), Working, New,
                   E->getRHS()->getType(), Result),
        Result, Type);
  }
  store(To, New, E);
  return Address;
}

Value Evaluator::evaluateBinary(const BinaryOperator *E) {
  if (E->isLogicalOp())
    return evaluateLogical(E);
  if (E->isAssignmentOp())
    return evaluateAssignment(E);
  if (E->isPtrMemOp())
    return evaluateUnfamiliar(E);
  Value Left = evaluate(E->getLHS()), Right = evaluate(E->getRHS());
  QualType LeftType = E->getLHS()->getType();
  if (E->isCommaOp())
    return Right;
  if (!E->isComparisonOp())
    return arithmetic(E->getOpcode(), Left, LeftType, Right,
                      E->getRHS()->getType(), E->getType());
  if (std::optional<IntType> Type = Types.integerType(LeftType))
    return M.V.compare(relationOf(E->getOpcode()), Left, Right, *Type, E);
  if (auto Folded = combineFloats(E->getOpcode(), Left, Right, LeftType))
    return *Folded;
  return M.V.truthOf(M.V.functionOf({Left, Right}, Imprecision::RunTimeValue));
}

} // namespace cuda_warp

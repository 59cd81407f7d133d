#include "analysis/launch/PinnedValues.h"

using namespace llvm;

namespace cuda_warp {

/// How many operations may lie between a tested value and an extent.
static constexpr unsigned MaxDepth = 6;

static Cond where(Machine &M, Relation Rel, const Term *Value, int64_t Number) {
  // An extent has 32 bits, but what it is made from may have more.
  IntType Type = Number == uint32_t(Number) ? Word : IntType{64, true};
  return M.Conds.both(M.Active,
                      M.T.compare(Rel, Value, M.T.constant(Number), Type));
}

bool isPossible(Machine &M, Relation Rel, const Term *Value, int64_t Number) {
  return where(M, Rel, Value, Number) != Never;
}

/// The unknowns that \p Value is computed from.
static SmallVector<const Term *, 2> operandsOf(const Term *Value) {
  if (const auto *Parts = dyn_cast<Sum>(Value); Parts && !Parts->Base)
    return {Parts->Symbol, Parts->Offset};
  const auto *Unknown = dyn_cast<Opaque>(Value);
  if (Unknown && Unknown->Source.Kind == Definition::Computed)
    return SmallVector<const Term *, 2>(Unknown->Source.Operands);
  return {};
}

static const Term *pin(Machine &M, const Term *Value, unsigned Depth) {
  Value = M.T.within(Value, M.Active);
  if (isa<Known>(Value))
    return Value;
  for (int64_t Number : M.T.constantsTestedOn(Value))
    if (!isPossible(M, Relation::NE, Value, Number))
      return M.T.constant(Number);
  SmallVector<const Term *, 2> Operands = operandsOf(Value);
  if (Operands.size() != 2 || Depth == MaxDepth)
    return nullptr;
  const Term *Left = pin(M, Operands[0], Depth + 1);
  const Term *Right = Left ? pin(M, Operands[1], Depth + 1) : nullptr;
  if (!Right)
    return nullptr;
  if (isa<Sum>(Value))
    return M.T.apply(Arith::Add, Left, Right, {64, true});
  const Definition &Source = cast<Opaque>(Value)->Source;
  auto As = [&](const Term *Number, IntType Type) {
    return M.T.convert(Number, Type, Type);
  };
  return Source.Op == Arith::Convert
             ? As(As(Left, Source.OperandType), Source.Type)
             : M.T.apply(Source.Op, As(Left, Source.Type),
                         As(Right, Source.Type), Source.Type);
}

std::optional<int64_t> pinnedNumberOf(Machine &M, const Term *Value) {
  const Term *Pinned = pin(M, Value, 0);
  return Pinned ? constantOf(Pinned) : std::nullopt;
}

bool isRuledOut(Machine &M, Cond When) {
  for (unsigned Asked : M.Conds.partsOf(When).Questions) {
    Definition Test = M.Conds.question(Asked).Meaning;
    if (Test.Kind != Definition::Equal && Test.Kind != Definition::Less)
      continue;
    const Term *Left = pin(M, Test.Operands[0], 0),
               *Right = pin(M, Test.Operands[1], 0);
    if (Left && Right)
      When = M.Conds.assume(
          When, Asked,
          M.T.compare(Test.Kind == Definition::Equal ? Relation::EQ
                                                     : Relation::LT,
                      M.T.convert(Left, Test.Type, Test.Type),
                      M.T.convert(Right, Test.Type, Test.Type), Test.Type));
  }
  return When == Never;
}

static SmallVector<Cond> casesOf(Machine &M, const Term *Value,
                                 unsigned Depth) {
  if (Depth == MaxDepth || pinnedNumberOf(M, Value))
    return {};
  SmallVector<Cond> Cases;
  Cond Left = M.Active;
  for (int64_t Number : M.T.constantsTestedOn(Value))
    if (Cond When = M.Conds.both(Left, where(M, Relation::EQ, Value, Number));
        When != Never) {
      Cases.push_back(When);
      Left = M.Conds.without(Left, When);
    }
  if (Left == Never)
    return Cases;
  Cases.clear();
  for (const Term *Operand : operandsOf(Value))
    if (Cases.empty())
      Cases = casesOf(M, Operand, Depth + 1);
  return Cases;
}

SmallVector<Cond> casesOf(Machine &M, const Term *Value) {
  return casesOf(M, Value, 0);
}

} // namespace cuda_warp

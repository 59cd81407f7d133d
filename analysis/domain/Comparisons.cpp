// Turns comparisons of terms into conditions.

#include "analysis/domain/Terms.h"

using namespace llvm;

namespace cuda_warp {

/// How many tests of a value are related to one another.
static constexpr unsigned MaxRelatedTests = 24;

Cond Terms::ask(Partition Classes, Imprecision Why, const Definition &Meaning) {
  return Conds.ask({Classes == Zero ? Question::Uniform : Question::PerClass,
                    Classes, nullptr, Why, Meaning});
}

Cond Terms::compareKnown(bool IsLess, const Known *A, const Known *B,
                         IntType Type) {
  auto Holds = [&](unsigned Thread) {
    int64_t L = (*A)[Thread], R = (*B)[Thread];
    return !IsLess ? L == R : Type.IsSigned ? L < R : uint64_t(L) < uint64_t(R);
  };
  if (A->isConstant() && B->isConstant())
    return Holds(0) ? Always : Never;
  auto [It, IsNew] = Comparisons.try_emplace(keyOf(IsLess, Type, A, B));
  if (IsNew) {
    Steps += Threads / 16;
    ThreadSet Set;
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      if (Holds(Thread))
        Set.insert(Thread);
    It->second = Conds.of(Set);
  }
  return It->second;
}

/// Relates the tests of one value, so that `n == 1` excludes `n > 4`.
Cond Terms::liesIn(const Opaque *Value, const ConstantRange &Range,
                   int64_t Constant, const Definition &Meaning) {
  ConstantRange Domain =
      Value->Bound < 0
          ? ConstantRange::getFull(64)
          : ConstantRange(APInt(64, 0), APInt(64, Value->Bound + 1LL));
  ConstantRange Outside = Range.inverse();
  if (Range.contains(Domain) || Outside.contains(Domain))
    return Range.contains(Domain) ? Always : Never;

  auto &Tests = RangeTests[Value];
  for (const RangeTest &Test : Tests)
    if (Test.Range == Range || Test.Range == Outside)
      return Test.Range == Range ? Test.Holds : Conds.negate(Test.Holds);

  // Each test holds those before it, so a sliding window would not bound them.
  if (Tests.size() == MaxRelatedTests)
    Tests.clear();

  Cond Holds = ask(Value->Classes, Value->Why, Meaning);
  auto Relate = [&](const ConstantRange &Earlier, Cond When) {
    ConstantRange Values = Earlier.intersectWith(Domain);
    if (Range.contains(Values))
      Holds = Conds.either(Holds, When);
    else if (Outside.contains(Values))
      Holds = Conds.without(Holds, When);
  };
  for (const RangeTest &Test : Tests) {
    Relate(Test.Range, Test.Holds);
    Relate(Test.Range.inverse(), Conds.negate(Test.Holds));
  }

  Tests.push_back({Range, Holds, Constant});
  return Holds;
}

SmallVector<int64_t> Terms::constantsTestedOn(const Term *T) const {
  SmallVector<int64_t> Found;
  if (auto It = RangeTests.find(T); It != RangeTests.end())
    for (const RangeTest &Test : It->second)
      Found.push_back(Test.Constant);
  return Found;
}

SmallVector<std::pair<const Opaque *, unsigned>>
Terms::alignmentsWithout(Cond Impossible) {
  SmallVector<std::pair<const Opaque *, unsigned>> Found;
  for (unsigned Asked : Conds.partsOf(Impossible).Questions) {
    const Definition &Test = Conds.question(Asked).Meaning;
    if (Test.Kind != Definition::Equal || !is_contained(Test.Operands, Zero))
      continue;
    const auto *Rest =
        dyn_cast<Opaque>(Test.Operands[Test.Operands[0] == Zero]);
    if (!Rest || Rest->Classes != Zero ||
        Rest->Source.Kind != Definition::Computed)
      continue;
    const Definition &Division = Rest->Source;
    uint64_t By = constantOf(Division.Operands[1]).value_or(0);
    unsigned Zeros = Division.Op == Arith::Rem && By ? std::countr_zero(By)
                     : Division.Op == Arith::And     ? std::countr_one(By)
                                                     : 0;
    if (!Zeros || Conds.certain(Conds.assume(Impossible, Asked, Never)).empty())
      continue;
    // A conversion keeps the low bits.
    for (const auto *Multiple = dyn_cast<Opaque>(Division.Operands[0]);
         Multiple;) {
      const Definition &Source = Multiple->Source;
      Found.push_back({Multiple, std::min(Zeros, 31u)});
      bool IsConverted = Source.Kind == Definition::Computed &&
                         Source.Op == Arith::Convert && Source.Type.Width >= 32;
      Multiple = IsConverted ? dyn_cast<Opaque>(Source.Operands[0]) : nullptr;
    }
  }
  return Found;
}

/// The threads that agree on whether \p A is less than \p B. Where both unknown
/// parts are multiples of 32, `blockIdx.x * 128 + threadIdx.x < n` is the same
/// throughout a warp: the low bits are known, and only the rest can differ.
Partition Terms::classesOfOrder(const Sum &A, const Sum &B) {
  Partition Classes = Zero;
  unsigned Zeros = 31;
  for (const Sum *Side : {&A, &B}) {
    if (Side->Symbol)
      Classes = refine(Classes, Side->Symbol->Classes);
    Zeros = std::min(Zeros, Side->Base ? 0
                                       : lowZeroBitsOf(Side->Symbol
                                                           ? Side->Symbol
                                                           : cast<Term>(Zero)));
  }
  if (Classes == Identity)
    return Classes;
  constexpr IntType Wide{64, true};
  const Known *Shift = constant(Zeros), *Low = constant((1LL << Zeros) - 1);
  for (const Sum *Side : {&A, &B})
    Classes = refine(
        Classes, classesOf(Zeros ? fold(Arith::Shr, Side->Offset, Shift, Wide)
                                 : Side->Offset));
  if (!Zeros)
    return Classes;
  return refine(Classes, classesOf(compareKnown(
                             true, fold(Arith::And, A.Offset, Low, Wide),
                             fold(Arith::And, B.Offset, Low, Wide), Wide)));
}

Cond Terms::compareUnrelated(bool IsLess, const Term *A, const Term *B,
                             IntType Type) {
  const Term *FlatA = flatten(A), *FlatB = flatten(B);
  if (!IsLess && Comparisons.contains(keyOf(IsLess, Type, FlatB, FlatA)))
    std::swap(FlatA, FlatB);
  Key Id = keyOf(IsLess, Type, FlatA, FlatB);
  if (auto It = Comparisons.find(Id); It != Comparisons.end())
    return It->second;

  Sum L = split(A), R = split(B);
  Imprecision Why = dominant(whyUnknown(A), whyUnknown(B));
  Definition Meaning =
      define(IsLess ? Definition::Less : Definition::Equal, {A, B}, Type);
  auto IsUniform = [&](const Opaque *Symbol) {
    return !Symbol || Symbol->Classes == Zero;
  };
  Partition Classes = IsLess && Type.Width >= 32
                          ? classesOfOrder(L, R)
                          : refine(classesOf(A), classesOf(B));
  Cond Holds =
      !IsLess && Classes != Zero && IsUniform(L.Symbol) && IsUniform(R.Symbol)
          ? Conds.ask({Question::OneClass,
                       classesOf(fold(Arith::Sub, L.Offset, R.Offset, Word)),
                       nullptr, Why, Meaning})
          : ask(Classes, Why, Meaning);

  // A bound on the unknown side settles the threads that lie beyond it.
  const auto *Value = dyn_cast<Opaque>(isa<Known>(B) ? FlatA : FlatB);
  const auto *Limit = dyn_cast<Known>(isa<Known>(B) ? B : A);
  if (IsLess && Value && Limit && Value->Bound >= 0) {
    const Known *Top = constant(Value->Bound);
    Holds = isa<Known>(B)
                ? Conds.select(Holds, compareKnown(true, Zero, Limit, Type),
                               compareKnown(true, Top, Limit, Type))
                : Conds.select(Holds, compareKnown(true, Limit, Top, Type),
                               compareKnown(true, Limit, Zero, Type));
  } else if (Value = dyn_cast<Opaque>(isa<Known>(B) ? A : B);
             Value && Limit && Value->Bound >= 0) {
    Holds = Conds.both(
        Holds,
        compareKnown(true, Limit, constant(Value->Bound + 1LL), AddressType));
  }
  return Comparisons[Id] = Holds;
}

Cond Terms::compareSimple(bool IsLess, const Term *A, const Term *B,
                          IntType Type) {
  if (isa<Known>(A) && isa<Known>(B))
    return compareKnown(IsLess, cast<Known>(A), cast<Known>(B), Type);

  Sum L = split(A), R = split(B);
  if (L.Base == R.Base && L.Symbol == R.Symbol) {
    // The sum may wrap, so only an address has its offset's order.
    const Known *Distance = fold(Arith::Sub, L.Offset, R.Offset, SignedWord);
    if (!IsLess || L.Base || L.Offset == R.Offset)
      return compareKnown(IsLess, Distance, Zero, SignedWord);
  }
  if (!IsLess && ((L.Base && B == Zero) || (R.Base && A == Zero)))
    return Never;

  bool IsFlipped = constantOf(A).has_value();
  const auto *Value = dyn_cast<Opaque>(IsFlipped ? B : A);
  std::optional<int64_t> Constant = constantOf(IsFlipped ? A : B);
  if (!Value || !Constant)
    return compareUnrelated(IsLess, A, B, Type);
  CmpInst::Predicate Test = !IsLess         ? CmpInst::ICMP_EQ
                            : Type.IsSigned ? CmpInst::ICMP_SLT
                                            : CmpInst::ICMP_ULT;
  // Sign extension keeps both orders, so all tests share one width.
  APInt Limit(64, IntType{Type.Width, true}.wrap(*Constant));
  return liesIn(
      Value,
      ConstantRange::makeExactICmpRegion(
          IsFlipped ? CmpInst::getSwappedPredicate(Test) : Test, Limit),
      *Constant,
      define(IsLess ? Definition::Less : Definition::Equal, {A, B}, Type));
}

Cond Terms::compare(Relation Rel, const Term *A, const Term *B, IntType Type) {
  if (isa<Choice>(A) || isa<Choice>(B)) {
    bool SplitsA = isa<Choice>(A);
    Cond Holds = Never;
    for (auto [When, Value] : cast<Choice>(SplitsA ? A : B)->Arms)
      Holds = Conds.select(When,
                           SplitsA ? compare(Rel, Value, within(B, When), Type)
                                   : compare(Rel, A, Value, Type),
                           Holds);
    return Holds;
  }
  if (Rel == Relation::GT || Rel == Relation::LE)
    std::swap(A, B);
  Cond Holds =
      compareSimple(Rel != Relation::EQ && Rel != Relation::NE, A, B, Type);
  bool IsNegated =
      Rel == Relation::NE || Rel == Relation::LE || Rel == Relation::GE;
  return IsNegated ? Conds.negate(Holds) : Holds;
}

} // namespace cuda_warp

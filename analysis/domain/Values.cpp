#include "analysis/domain/Values.h"

using namespace llvm;

namespace cuda_warp {

/// An x that is combined with y, z or the lane is not an x-only index, so it
/// keeps the meaning that it was written with.
static const Term *readingBeside(const Value &V, const Value &Other) {
  return Other.From & (FromYZ | FromLane) ? V.T : V.asTested().T;
}

Value Values::dependOn(Value Result, const Value &Input) {
  Result.From |= Input.From;
  if (!Result.Test)
    Result.Test = Input.Test;
  const UndefinedLanes *Own = Result.Undefined, *Added = Input.Undefined;
  if (!Own)
    Result.Undefined = Added;
  else if (Added && Added != Own)
    Result.Undefined = undefinedIn(
        Own->Must | Added->Must, Own->May | Added->May,
        (Own->Must.empty() && !Added->Must.empty() ? Added : Own)->Shuffle);
  return Result;
}

Value Values::apply(Arith Op, const Value &A, const Value &B, IntType Type) {
  Value Result = T.apply(Op, A.T, B.T, Type);
  if (!(A.From | B.From) && !A.Undefined && !B.Undefined)
    return Result;

  Result = dependOn(dependOn(Result, A), B);
  if (A.SecondReading || B.SecondReading)
    setSecondReading(
        Result, T.apply(Op, readingBeside(A, B), readingBeside(B, A), Type));
  if (A.From == FromX &&
      ((Op == Arith::Rem && constantOf(B.T) == WarpSize) ||
       (Op == Arith::And && constantOf(B.T) == WarpSize - 1)))
    Result.From |= LaneOfX;
  // Masking an undefined value with zero is a way of not using it.
  if (Result.Undefined && (Op == Arith::Mul || Op == Arith::And)) {
    auto [Must, May, Shuffle] = *Result.Undefined;
    for (const Value *Factor : {&A, &B})
      if (isa<Known, Choice>(Factor->T) && !Factor->Undefined) {
        Cond Keeps = T.isNonZero(Factor->T);
        Must = Must & T.Conds.certain(Keeps);
        May = May & T.Conds.possible(Keeps);
      }
    Result.Undefined = undefinedIn(Must, May, Shuffle);
  }
  return Result;
}

Cond Values::holds(Relation Rel, const Value &A, const Value &B, IntType Type) {
  return T.compare(Rel, readingBeside(A, B), readingBeside(B, A), Type);
}

Value Values::compare(Relation Rel, const Value &A, const Value &B,
                      IntType Type, SourceRef Test) {
  const Term *L = readingBeside(A, B), *R = readingBeside(B, A);
  Value Result = T.boolean(T.compare(Rel, L, R, Type));
  // `id < 0` and `id == -1` switch code off; they do not pick threads.
  std::optional<int64_t> Limit = constantOf(R);
  if (Limit && constantOf(Result.T) && isa<Known>(L) &&
      (IntType{Type.Width, true}.wrap(*Limit) < 0 ||
       (*Limit == 0 && (Rel == Relation::LT || Rel == Relation::GE))))
    return Result;

  Result = dependOn(dependOn(Result, A), B);
  if (L != A.T || R != B.T) {
    Result.From |= Misread;
    if (Rel == Relation::EQ || Rel == Relation::NE ||
        (isa<Known>(L) && isa<Known>(R)))
      Result.From |= Picked;
    Result.Test = Test;
  }
  return Result;
}

Value Values::choose(Cond If, const Value &Then, const Value &Else) {
  if (If == Always || If == Never)
    return If == Always ? Then : Else;
  Value Result(T.choose(If, Then.T, Else.T), Then.From | Else.From);
  Result.Test = Then.Test ? Then.Test : Else.Test;
  if (Then.SecondReading || Else.SecondReading)
    setSecondReading(Result,
                     T.choose(If, Then.asTested().T, Else.asTested().T));
  if (Then.Undefined || Else.Undefined) {
    UndefinedLanes L = Then.Undefined ? *Then.Undefined : UndefinedLanes(),
                   R = Else.Undefined ? *Else.Undefined : UndefinedLanes();
    ThreadSet Sure = T.Conds.certain(If), Possible = T.Conds.possible(If);
    Result.Undefined = undefinedIn(
        (L.Must & R.Must) | (L.Must & Sure) | (R.Must - Possible),
        (L.May & Possible) | (R.May - Sure), L.Shuffle ? L.Shuffle : R.Shuffle);
  }
  return Result;
}

Value Values::functionOf(ArrayRef<Value> Inputs, Imprecision Why,
                         Partition Classes) {
  Value Result;
  SmallVector<const Term *> Operands;
  Classes = Classes ? Classes : T.wholeBlock();
  for (const Value &Input : Inputs) {
    Result = dependOn(Result, Input);
    Why = dominant(Why, T.whyUnknown(Input.T));
    if (Classes != T.eachThread())
      Classes = T.refine(Classes, T.classesOf(Input.T));
    if (!isa<Known>(Input.T))
      Operands.push_back(Input.T);
  }
  Result.T = T.opaque(Classes, Why, T.define(Definition::Unresolved, Operands));
  return Result;
}

} // namespace cuda_warp

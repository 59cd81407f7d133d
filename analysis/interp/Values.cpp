#include "analysis/interp/Values.h"

using namespace llvm;

namespace cuda_warp {

/// An x that is combined with y, z or the lane is not an x-only index, so it
/// keeps the meaning that it was written with.
static const Term *termBeside(const Value &V, const Value &Other) {
  return Other.From & (FromYZ | FromLane) ? V.asWritten() : V.T;
}

static ThreadSet undefinedThreadsOf(const Value &V) {
  return V.Undefined ? V.Undefined->Threads : ThreadSet();
}

Value Values::dependOn(Value Result, const Value &Input) {
  Result.From |= Input.From;
  if (!Result.Test)
    Result.Test = Input.Test;
  if (!Result.Undefined)
    Result.Undefined = Input.Undefined;
  else if (Input.Undefined && Input.Undefined != Result.Undefined)
    Result.Undefined =
        undefinedIn(Result.Undefined->Threads | Input.Undefined->Threads,
                    Result.Undefined->Shuffle);
  return Result;
}

Value Values::apply(Arith Op, const Value &A, const Value &B, IntType Type) {
  Value Result = T.apply(Op, termBeside(A, B), termBeside(B, A), Type);
  if (!(A.From | B.From) && !A.Undefined && !B.Undefined)
    return Result;

  Result = dependOn(dependOn(Result, A), B);
  if (A.AsWritten || B.AsWritten)
    setAsWritten(Result, T.apply(Op, A.asWritten(), B.asWritten(), Type));
  if (A.From == FromX &&
      ((Op == Arith::Rem && constantOf(B.T) == WarpSize) ||
       (Op == Arith::And && constantOf(B.T) == WarpSize - 1)))
    Result.From |= LaneOfX;
  // Masking an undefined value with a known zero is a way of not using it.
  if (Result.Undefined && (Op == Arith::Mul || Op == Arith::And)) {
    ThreadSet Left = Result.Undefined->Threads;
    for (const Value *Factor : {&A, &B})
      if (isa<Known>(Factor->T))
        Left = Left & T.Conds.possible(T.isNonZero(Factor->T));
    Result.Undefined = undefinedIn(Left, Result.Undefined->Shuffle);
  }
  return Result;
}

Value Values::compare(Relation Rel, const Value &A, const Value &B,
                      IntType Type, const clang::Expr *Test) {
  const Term *L = termBeside(A, B), *R = termBeside(B, A);
  Value Result = T.boolean(T.compare(Rel, L, R, Type));
  // `id < 0` and `id == -1` switch code off; they do not pick threads.
  std::optional<int64_t> Limit = constantOf(R);
  if (Limit && constantOf(Result.T) && isa<Known>(L) &&
      (IntType{Type.Width, true}.wrap(*Limit) < 0 ||
       (*Limit == 0 && (Rel == Relation::LT || Rel == Relation::GE))))
    return Result;

  Result = dependOn(dependOn(Result, A), B);
  if (L != A.asWritten() || R != B.asWritten()) {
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
  if (Then.AsWritten || Else.AsWritten)
    setAsWritten(Result, T.choose(If, Then.asWritten(), Else.asWritten()));
  if (Then.Undefined || Else.Undefined) {
    ThreadSet L = undefinedThreadsOf(Then), R = undefinedThreadsOf(Else);
    Result.Undefined = undefinedIn(
        (L & R) | (L & T.Conds.certain(If)) | (R - T.Conds.possible(If)),
        (Then.Undefined ? Then : Else).Undefined->Shuffle);
  }
  return Result;
}

Value Values::functionOf(ArrayRef<Value> Inputs, Ignorance Why,
                         Partition Classes) {
  Value Result;
  Classes = Classes ? Classes : T.wholeBlock();
  for (const Value &Input : Inputs) {
    Result = dependOn(Result, Input);
    Why = std::max(Why, T.whyUnknown(Input.T));
    // Data that an x-only index loads is still what the source loads.
    if (Classes != T.eachThread())
      Classes = T.refine(Classes, T.classesOf(Input.asWritten()));
  }
  Result.T = T.opaque(Classes, Why);
  return Result;
}

} // namespace cuda_warp

// Integer arithmetic on terms.

#include "analysis/domain/Object.h"
#include "analysis/domain/Terms.h"

using namespace llvm;

namespace cuda_warp {

const Known *Terms::fold(Arith Op, const Known *A, const Known *B,
                         IntType Type) {
  if (A->isConstant() && B->isConstant())
    return constant(compute(Op, A->Min, B->Min, Type));
  if (Op == Arith::Convert && Type.wrap(A->Min) == A->Min &&
      Type.wrap(A->Max) == A->Max)
    return A;
  Key Id = keyOf(unsigned(Op), Type, A, B);
  if (const Term *Found = Results.lookup(Id))
    return cast<Known>(Found);
  const Known *Result = perThread([&](unsigned Thread) {
    return compute(Op, (*A)[Thread], (*B)[Thread], Type);
  });
  Results[Id] = Result;
  return Result;
}

unsigned lowZeroBitsOf(const Term *T) {
  if (std::optional<int64_t> Number = constantOf(T))
    return std::min(std::countr_zero(uint64_t(*Number)), 31);
  if (const auto *S = dyn_cast<Sum>(T); S && !S->Base)
    return std::min(lowZeroBitsOf(S->Symbol), lowZeroBitsOf(S->Offset));
  const auto *O = dyn_cast<Opaque>(T);
  return O ? O->LowZeroBits : 0;
}

namespace {
/// What Opaque records of a value, for any term.
struct Traits {
  int64_t Bound = -1;
  unsigned LowZeroBits;
  bool IsIndex = false;

  explicit Traits(const Term *T) : LowZeroBits(lowZeroBitsOf(T)) {
    if (const auto *K = dyn_cast<Known>(T)) {
      IsIndex = K->Min >= 0;
      Bound = IsIndex && K->Max <= INT32_MAX ? K->Max : -1;
    } else if (const auto *O = dyn_cast<Opaque>(T)) {
      Bound = O->Bound;
      IsIndex = O->IsIndex;
    }
  }
};
} // namespace

static int64_t boundOf(Arith Op, const Term *A, const Term *B, IntType Type) {
  int64_t L = Traits(A).Bound, R = Traits(B).Bound;
  switch (Op) {
  case Arith::Add:
    return L < 0 || R < 0 ? -1 : L + R;
  case Arith::Mul:
    return L < 0 || R < 0 ? -1 : L * R;
  case Arith::And:
    return L < 0 || R < 0 ? std::max(L, R) : std::min(L, R);
  case Arith::Or:
  case Arith::Xor:
    return L < 0 || R < 0 ? -1 : NextPowerOf2(L | R) - 1;
  case Arith::Rem:
    return R > 0 && (!Type.IsSigned || L >= 0 || Traits(A).IsIndex) ? R - 1
                                                                    : -1;
  case Arith::Div:
  case Arith::Shr:
    return L >= 0 && constantOf(B) > 0 ? compute(Op, L, R, Type) : -1;
  case Arith::Convert:
  case Arith::Extract:
    return !Type.IsSigned && Type.Width < 32 ? Type.wrap(~0ULL) : -1;
  case Arith::PopCount:
  case Arith::LeadingZeros:
  case Arith::TrailingZeros:
    return Type.Width;
  default:
    return -1;
  }
}

/// A Sum as a single value with an identity.
const Term *Terms::flatten(const Term *T) {
  const auto *S = dyn_cast<Sum>(T);
  if (!S)
    return T;
  const Opaque *Symbol = S->Symbol;
  if (S->Base) {
    const Opaque *&Address = ObjectAddresses[S->Base];
    if (!Address)
      Address = opaque(Zero, Imprecision::RunTimeValue);
    Symbol =
        Symbol ? derive(Arith::Add, Address, Symbol, AddressType) : Address;
  }
  return S->Offset == Zero ? Symbol
                           : derive(Arith::Add, Symbol, S->Offset, AddressType);
}

Opaque *Terms::derive(Arith Op, const Term *A, const Term *B, IntType Type) {
  A = flatten(A);
  B = flatten(B);
  Key Id = keyOf(unsigned(Op), Type, A, B);
  if (const Term *Found = Results.lookup(Id))
    return const_cast<Opaque *>(cast<Opaque>(Found));

  Opaque *Result = opaque(refine(classesOf(A), classesOf(B)),
                          dominant(whyUnknown(A), whyUnknown(B)),
                          define(Definition::Computed, {A, B}, Type));
  Result->Source.Op = Op;
  if (int64_t Bound = boundOf(Op, A, B, Type);
      Bound <= INT32_MAX && Type.wrap(Bound) == Bound)
    Result->Bound = Bound;
  Traits L(A), R(B);
  Result->IsIndex = L.IsIndex && R.IsIndex && Type.Width >= 32 &&
                    is_contained({Arith::Add, Arith::Mul, Arith::Div,
                                  Arith::Shl, Arith::Shr, Arith::Convert},
                                 Op);
  unsigned Zeros = 0;
  if (Op == Arith::Mul)
    Zeros = L.LowZeroBits + R.LowZeroBits;
  else if (Op == Arith::Shl && constantOf(B) >= 0)
    Zeros = L.LowZeroBits + std::min<int64_t>(*constantOf(B), 64);
  else if (is_contained(
               {Arith::Add, Arith::Sub, Arith::Convert, Arith::Min, Arith::Max},
               Op))
    Zeros = std::min(L.LowZeroBits, R.LowZeroBits);
  else if (Op == Arith::And)
    Zeros = std::max(L.LowZeroBits, R.LowZeroBits);
  Result->LowZeroBits = std::min(Zeros, 31u);
  Results[Id] = Result;
  return Result;
}

/// Sums and multiples keep their known part, so addresses stay comparable.
const Term *Terms::applyLinear(Arith Op, const Term *A, const Term *B,
                               IntType Type) {
  IntType Signed{Type.Width, true};
  Sum L = split(A), R = split(B);
  if (Op != Arith::Sub && (R.Base || (Op == Arith::Mul && isa<Known>(A)))) {
    std::swap(L, R);
    std::swap(A, B);
  }
  if (Op == Arith::Mul) {
    if (L.Base || !constantOf(B))
      return nullptr;
    L.Symbol = derive(Op, L.Symbol, B, Type);
  } else if (R.Base && (Op == Arith::Add || R.Base != L.Base)) {
    return nullptr;
  } else {
    if (R.Base)
      L.Base = nullptr;
    if (Op == Arith::Sub && L.Symbol == R.Symbol)
      L.Symbol = nullptr;
    else if (Op == Arith::Add && !L.Symbol)
      L.Symbol = R.Symbol;
    else if (R.Symbol)
      L.Symbol =
          derive(Op, L.Symbol ? L.Symbol : cast<Term>(Zero), R.Symbol, Type);
  }
  L.Offset = fold(Op, L.Offset, R.Offset, L.Base || L.Symbol ? Signed : Type);
  return join(L);
}

/// `(blockIdx.x * 128 + threadIdx.x) % 32` is known, and `/ 32` is the same
/// within a warp, because the unknown part is a multiple of 32.
const Term *Terms::applyAligned(Arith Op, const Sum &A, int64_t B,
                                IntType Type) {
  if (A.Base || B < 0)
    return nullptr;
  int64_t Unit = int64_t(1) << A.Symbol->LowZeroBits;
  bool IsNatural = A.Offset->Min >= 0 && (!Type.IsSigned || A.Symbol->IsIndex);
  bool Divides = B && Unit % B == 0 && IsNatural;
  if ((Op == Arith::And && B < Unit) || (Op == Arith::Rem && Divides))
    return fold(Op, A.Offset, constant(B), Type);
  if ((Op == Arith::Div && Divides) ||
      (Op == Arith::Shr && B <= A.Symbol->LowZeroBits && IsNatural))
    return derive(Arith::Add, derive(Op, A.Symbol, constant(B), Type),
                  fold(Op, A.Offset, constant(B), Type), Type);
  return nullptr;
}

const Term *Terms::apply(Arith Op, const Term *A, const Term *B, IntType Type) {
  if (isa<Known>(A) && isa<Known>(B))
    return fold(Op, cast<Known>(A), cast<Known>(B), Type);
  if (isa<Choice>(A) || isa<Choice>(B)) {
    bool SplitsA = isa<Choice>(A);
    SmallVector<Choice::Arm> Arms(cast<Choice>(SplitsA ? A : B)->Arms);
    for (Choice::Arm &Arm : Arms)
      Arm.Value = SplitsA ? apply(Op, Arm.Value, within(B, Arm.When), Type)
                          : apply(Op, A, Arm.Value, Type);
    return choose(Arms);
  }

  std::optional<int64_t> Right = constantOf(B);
  if (Right == 0 && is_contained({Arith::Add, Arith::Sub, Arith::Or, Arith::Xor,
                                  Arith::Shl, Arith::Shr},
                                 Op))
    return A;
  if (Right == 1 && (Op == Arith::Mul || Op == Arith::Div))
    return A;
  if (((Op == Arith::Mul || Op == Arith::And) && (A == Zero || B == Zero)) ||
      (Op == Arith::Rem && Right == 1) ||
      ((Op == Arith::Xor || Op == Arith::Sub) && same(A, B)))
    return Zero;

  const Term *Result = nullptr;
  if (Type.Width >= 32 && Op == Arith::Shl && Right > 0 && Right < 31)
    Result = applyLinear(Arith::Mul, A, constant(1 << *Right), Type);
  else if (Type.Width >= 32 &&
           is_contained({Arith::Add, Arith::Sub, Arith::Mul}, Op))
    Result = applyLinear(Op, A, B, Type);
  else if (Right)
    Result = applyAligned(Op, split(A), *Right, Type);
  if (Result)
    return Result;

  const Opaque *Derived = derive(Op, A, B, Type);
  // An alignment test cannot be turned back into the address.
  if (Derived->Bound < 0) {
    escape(A);
    escape(B);
  }
  return Derived;
}

const Term *Terms::convert(const Term *T, IntType From, IntType To) {
  if (const auto *K = dyn_cast<Known>(T))
    return fold(Arith::Convert, K, Zero, To);
  if (const auto *Options = dyn_cast<Choice>(T)) {
    SmallVector<Choice::Arm> Arms(Options->Arms);
    for (Choice::Arm &Arm : Arms)
      Arm.Value = convert(Arm.Value, From, To);
    Choice Converted{{Term::Form::Choice}, Arms};
    return same(T, &Converted) ? T : choose(Arms);
  }
  if (const auto *O = dyn_cast<Opaque>(T)) {
    if (O->Bound >= 0 ? To.wrap(O->Bound) == O->Bound : From.Width == To.Width)
      return T;
    if (To.Width <= From.Width || (From.IsSigned && To.Width < 32))
      return derive(Arith::Convert, T, Zero, To);
    // Widening depends on the source's sign alone.
    Opaque *Wide = derive(Arith::Convert, T, Zero,
                          From.IsSigned || From.Width >= 32
                              ? IntType{To.Width, From.IsSigned}
                              : From);
    Wide->Source.OperandType = From;
    return Wide;
  }
  if (From.Width == To.Width)
    return T;
  if (To.Width < 32)
    return derive(Arith::Convert, T, Zero, To);
  Sum Parts = *cast<Sum>(T);
  if (Parts.Symbol)
    Parts.Symbol = cast<Opaque>(convert(Parts.Symbol, From, To));
  return join(Parts);
}

} // namespace cuda_warp

#include "analysis/domain/Valuation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cuda_warp {

/// A longer chain of definitions counts as not known, to spare the stack.
static constexpr unsigned MaxDepth = 400;

Slice sliceOf(Slice Part) {
  while (const auto *Field = dyn_cast<Opaque>(Part.Whole)) {
    const Definition &Source = Field->Source;
    if (Source.Kind != Definition::Computed || Source.Op != Arith::Extract)
      break;
    // Above its position, the operand holds the length of a long slice.
    uint64_t Position = *constantOf(Source.Operands[1]);
    uint64_t Length = Position >> 32 ? Position >> 32 : Source.Type.Width;
    if (Part.First >= Length)
      break;
    Part = {Source.Operands[0], Part.First + uint32_t(Position),
            unsigned(std::min<uint64_t>(Part.Width, Length - Part.First))};
  }
  return Part;
}

Numbers Valuation::of(Slice Part) {
  Part = sliceOf(Part);
  if (const auto *Root = dyn_cast<Opaque>(Part.Whole);
      Root &&
      is_contained({Definition::Input, Definition::Loaded}, Root->Source.Kind))
    return NumbersFor(Part);

  auto Found = OfTerms.find(Part.Whole);
  if (Found == OfTerms.end()) {
    if (Depth == MaxDepth)
      return {};
    SaveAndRestore Deeper(Depth, Depth + 1);
    Numbers Computed = compute(Part.Whole);
    Work += 1 + Computed.size();
    Found = OfTerms.try_emplace(Part.Whole, std::move(Computed)).first;
  }
  Numbers Result = Found->second;
  if (Part.First || Part.Width < 64)
    for (int64_t &Number : Result)
      Number = cuda_warp::compute(Arith::Extract, Number, Part.First,
                                  {uint8_t(Part.Width), false});
  return Result;
}

template <typename Fn>
Numbers Valuation::combine(const Term *Left, const Term *Right, Fn Combine) {
  Numbers A = of(Left), B = of(Right), Result;
  if (!A.empty() && !B.empty())
    for (unsigned Thread : seq(std::max(A.size(), B.size())))
      Result.push_back(Combine(numberOf(A, Thread), numberOf(B, Thread)));
  return Result;
}

Numbers Valuation::compute(const Definition &Source) {
  IntType In = Source.OperandType;
  switch (Source.Kind) {
  case Definition::Copy:
    return of(Source.Operands[0]);
  case Definition::Computed:
    return combine(
        Source.Operands[0], Source.Operands[1], [&](int64_t A, int64_t B) {
          bool IsCount =
              is_contained({Arith::Shl, Arith::Shr, Arith::Extract}, Source.Op);
          return cuda_warp::compute(
              Source.Op, Source.Op == Arith::Extract ? A : In.wrap(A),
              IsCount ? B : In.wrap(B), Source.Type);
        });
  case Definition::Equal:
  case Definition::Less:
    return combine(Source.Operands[0], Source.Operands[1],
                   [&](int64_t A, int64_t B) {
                     A = In.wrap(A), B = In.wrap(B);
                     return Source.Kind == Definition::Equal ? A == B
                            : In.IsSigned ? A < B
                                          : uint64_t(A) < uint64_t(B);
                   });
  default:
    return {};
  }
}

Numbers Valuation::compute(const Term *Whole) {
  if (const auto *K = dyn_cast<Known>(Whole))
    return K->isConstant() ? Numbers{K->Min}
                           : Numbers(ArrayRef(K->PerThread, T.Threads));
  if (const auto *O = dyn_cast<Opaque>(Whole))
    return compute(O->Source);
  if (const auto *S = dyn_cast<Sum>(Whole))
    return S->Base ? Numbers()
                   : combine(S->Symbol, S->Offset,
                             [](uint64_t A, uint64_t B) { return A + B; });

  Numbers Result(T.Threads, 0);
  for (auto [When, Value] : cast<Choice>(Whole)->Arms) {
    Bounds Takers = of(When);
    if (Takers.May.empty())
      continue;
    Numbers Arm = Takers.Must == Takers.May ? of(Value) : Numbers();
    if (Arm.empty() || Takers.Must == T.Conds.everyone())
      return Arm;
    for (unsigned Thread : Takers.Must)
      Result[Thread] = numberOf(Arm, Thread);
  }
  return Result;
}

std::optional<ThreadSet> Valuation::answerTo(unsigned Asked) {
  if (auto Found = Answers.find(Asked); Found != Answers.end())
    return Found->second;
  Numbers Truths = compute(T.Conds.question(Asked).Meaning);
  Work += 1 + Truths.size();
  std::optional<ThreadSet> Yes;
  if (!Truths.empty())
    Yes = Truths.size() == 1 && Truths[0] ? T.Conds.everyone() : ThreadSet();
  if (Truths.size() > 1)
    for (auto [Thread, Truth] : enumerate(Truths))
      if (Truth)
        Yes->insert(Thread);
  return Answers[Asked] = Yes;
}

Valuation::Bounds Valuation::of(Cond C) {
  const ThreadSet &Possible = T.Conds.possible(C);
  if (T.Conds.isKnown(C))
    return {Possible, Possible};
  if (auto Found = OfConditions.find(C); Found != OfConditions.end())
    return Found->second;
  if (Depth == MaxDepth)
    return {{}, Possible};
  SaveAndRestore Deeper(Depth, Depth + 1);
  Work += 4;

  auto [Asked, IfNo, IfYes] = T.Conds.forkOf(C);
  std::optional<ThreadSet> Yes = answerTo(Asked);
  Bounds A = Yes && Yes->empty() ? Bounds() : of(IfYes);
  Bounds B = Yes == T.Conds.everyone() ? Bounds() : of(IfNo);
  return OfConditions[C] = Yes ? Bounds{(A.Must & *Yes) | (B.Must - *Yes),
                                        (A.May & *Yes) | (B.May - *Yes)}
                               : Bounds{A.Must & B.Must, A.May | B.May};
}

} // namespace cuda_warp

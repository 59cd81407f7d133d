// Which threads are sure to agree on a value, and why it is not known.

#include "analysis/interp/Terms.h"

using namespace llvm;

namespace cuda_warp {

/// Groups threads by a key that is below \p Limit.
template <typename Fn>
static Partition groupBySmallKey(Terms &T, size_t Limit, Fn KeyOf) {
  SmallVector<int16_t, MaxThreads> First(Limit, -1);
  return T.perThread([&](unsigned Thread) {
    int16_t &Slot = First[KeyOf(Thread)];
    return Slot < 0 ? Slot = Thread : Slot;
  });
}

template <typename Fn> static Partition groupByKey(Terms &T, Fn KeyOf) {
  // A pair, because DenseMap reserves two values of a plain integer key.
  DenseMap<std::pair<int64_t, char>, unsigned> First(T.Threads);
  T.Steps += T.Threads / 4;
  return T.perThread([&](unsigned Thread) {
    return First.try_emplace({KeyOf(Thread), 0}, Thread).first->second;
  });
}

Partition Terms::eachWarp() {
  if (!Warps)
    Warps = perThread([](unsigned Thread) { return Thread & -WarpSize; });
  return Warps;
}

Partition Terms::refine(Partition A, Partition B) {
  if (A == B || B == Zero || A == Identity)
    return A;
  if (A == Zero || B == Identity)
    return B;
  if (Partition Found = Refined.lookup({A, B}))
    return Found;
  return Refined[{A, B}] = groupByKey(*this, [&](unsigned Thread) {
           return (*A)[Thread] * MaxThreads + (*B)[Thread];
         });
}

Partition Terms::classesOf(const Term *T) {
  if (const auto *K = dyn_cast<Known>(T)) {
    if (K->isConstant())
      return Zero;
    uint64_t Span = uint64_t(K->Max) - uint64_t(K->Min);
    if (!K->Classes && Span < uint64_t(16) * MaxThreads)
      K->Classes = groupBySmallKey(*this, Span + 1, [&](unsigned Thread) {
        return (*K)[Thread] - K->Min;
      });
    else if (!K->Classes)
      K->Classes =
          groupByKey(*this, [&](unsigned Thread) { return (*K)[Thread]; });
    return K->Classes;
  }
  if (const auto *O = dyn_cast<Opaque>(T))
    return O->Classes;
  if (const auto *S = dyn_cast<Sum>(T)) {
    Partition Symbol = S->Symbol ? S->Symbol->Classes : Zero;
    return Symbol == Identity ? Symbol : refine(Symbol, classesOf(S->Offset));
  }
  Partition Classes = Zero;
  for (const Choice::Arm &Arm : cast<Choice>(T)->Arms)
    Classes =
        refine(Classes, refine(classesOf(Arm.When), classesOf(Arm.Value)));
  return Classes;
}

Partition Terms::classesOf(Cond C) {
  if (C == Never || C == Always)
    return Zero;
  if (Partition Found = CondClasses.lookup(C))
    return Found;
  Conditions::Parts Parts = Conds.partsOf(C);
  Steps += Parts.Questions.size();
  Partition Classes = Zero;
  for (unsigned Question : Parts.Questions)
    Classes = refine(Classes, cast<Known>(Conds.unknown(Question).Classes));
  for (Cond Leaf : Parts.Leaves)
    Classes = refine(Classes, classesOf(boolean(Leaf)));
  return CondClasses[C] = Classes;
}

Ignorance Terms::whyUnknown(const Term *T) {
  if (const auto *O = dyn_cast<Opaque>(T))
    return O->Why;
  if (const auto *S = dyn_cast<Sum>(T); S && S->Symbol)
    return S->Symbol->Why;
  Ignorance Why = Ignorance::RunTimeValue;
  if (const auto *Options = dyn_cast<Choice>(T))
    for (const Choice::Arm &Arm : Options->Arms)
      Why = std::max({Why, whyUnknown(Arm.When), whyUnknown(Arm.Value)});
  return Why;
}

Ignorance Terms::whyUnknown(Cond C) {
  Ignorance Why = Ignorance::RunTimeValue;
  if (!Conds.isKnown(C))
    for (unsigned Question : Conds.partsOf(C).Questions)
      Why = std::max(Why, Conds.unknown(Question).Why);
  return Why;
}

} // namespace cuda_warp

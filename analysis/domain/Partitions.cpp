// Which threads are sure to agree on a value, and why it is not known.

#include "analysis/domain/Terms.h"
#include "llvm/ADT/DenseSet.h"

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
  for (unsigned Asked : Parts.Questions)
    Classes = refine(Classes, cast<Known>(Conds.question(Asked).Classes));
  for (Cond Leaf : Parts.Leaves)
    Classes = refine(Classes, classesOf(boolean(Leaf)));
  return CondClasses[C] = Classes;
}

Imprecision Terms::whyUnknown(const Term *T) {
  if (const auto *O = dyn_cast<Opaque>(T))
    return O->Why;
  if (const auto *S = dyn_cast<Sum>(T); S && S->Symbol)
    return S->Symbol->Why;
  Imprecision Why = Imprecision::RunTimeValue;
  if (const auto *Options = dyn_cast<Choice>(T))
    for (const Choice::Arm &Arm : Options->Arms)
      Why =
          dominant(Why, dominant(whyUnknown(Arm.When), whyUnknown(Arm.Value)));
  return Why;
}

Imprecision Terms::whyUnknown(Cond C) {
  Imprecision Why = Imprecision::RunTimeValue;
  if (!Conds.isKnown(C))
    for (unsigned Asked : Conds.partsOf(C).Questions)
      Why = dominant(Why, Conds.question(Asked).Why);
  return Why;
}

/// Whether thread \p Yes can pass a test that thread \p No fails.
static bool mayDisagree(Terms &T, const Question &Asked, unsigned Yes,
                        unsigned No) {
  const Known &Classes = *cast<Known>(Asked.Classes);
  if (Classes[Yes] == Classes[No])
    return false;
  if (Asked.Meaning.Kind != Definition::Less)
    return true;
  // Against a bound, a lower index passes whenever a higher one does.
  for (unsigned Side : {0, 1}) {
    Sum Index = T.split(Asked.Meaning.Operands[Side]);
    const Known &Bound = *T.classesOf(Asked.Meaning.Operands[1 - Side]);
    if (Index.Base || Index.Offset->Min < 0 || Bound[Yes] != Bound[No] ||
        (Index.Symbol &&
         (!Index.Symbol->IsIndex || !Index.Symbol->Classes->isConstant())))
      continue;
    int64_t Distance = (*Index.Offset)[Yes] - (*Index.Offset)[No];
    return Side == 0 ? Distance < 0 : Distance > 0;
  }
  return true;
}

bool Terms::maySeparate(Cond C, unsigned In, unsigned Out) {
  SmallDenseSet<std::pair<Cond, Cond>, 8> Seen;
  SmallVector<std::pair<Cond, Cond>, 8> Pending{{C, C}};
  while (!Pending.empty()) {
    auto [Inside, Outside] = Pending.pop_back_val();
    if (!Conds.possible(Inside).contains(In) ||
        !Seen.insert({Inside, Outside}).second)
      continue;
    unsigned Asked =
        std::max(Conds.forkOf(Inside).Asked, Conds.forkOf(Outside).Asked);
    if (!Asked && !Conds.possible(Outside).contains(Out))
      return true;
    if (!Asked)
      continue;
    const Question &Next = Conds.question(Asked);
    for (bool First : {false, true})
      for (bool Second : {false, true})
        if (First == Second ||
            mayDisagree(*this, Next, First ? In : Out, First ? Out : In))
          Pending.push_back({Conds.branch(Inside, Asked, First),
                             Conds.branch(Outside, Asked, Second)});
  }
  return false;
}

} // namespace cuda_warp

#include "analysis/interp/Widening.h"

using namespace llvm;

namespace cuda_warp {

Partition Widening::amongLooping(Partition Classes) {
  const ThreadSet &Threads = M.Conds.possible(Looping);
  if (Classes == M.T.wholeBlock() || Threads == M.Conds.everyone() ||
      Threads.empty())
    return Classes;
  int64_t Any = (*Classes)[Threads.first()];
  return M.T.classesOf(M.T.perThread([&](unsigned Thread) {
    return Threads.contains(Thread) ? (*Classes)[Thread] : Any;
  }));
}

std::vector<Widening::Change>
Widening::changesIn(const Memory::Changes &Changed) {
  std::vector<Change> All;
  for (const auto &[Target, Before] : Changed) {
    if (Target->HasEscaped)
      continue;
    for (const Cell &Now : Target->Contents) {
      ++M.T.Steps;
      const Cell *First = firstEndingAfter(Before, Now.Begin);
      bool WasSet = First != Before.end() && First->Begin < Now.End;
      Value Old = WasSet ? M.Mem.read(Before, Now.Begin, Now.End) : Value();
      // A piece of a forgotten array is as general as the whole. Inner loops
      // can cut the array differently in each walk, which would never settle.
      if (WasSet && First->Begin <= Now.Begin && First->End >= Now.End &&
          Symbols.contains(dyn_cast<Opaque>(First->Content.T)))
        if (const auto *Piece = dyn_cast<Opaque>(Old.T))
          Symbols.insert(Piece);
      if (!WasSet || !Terms::same(Old.T, Now.Content.T))
        All.push_back({Target, Now, Old});
    }
  }
  return All;
}

/// Whether every looping thread's known part moved by the same amount.
bool Widening::movesInStep(const Sum &Old, const Sum &New) {
  const Term *Distance =
      M.T.apply(Arith::Sub, New.Offset, Old.Offset, SignedWord);
  return amongLooping(M.T.classesOf(Distance)) == M.T.wholeBlock();
}

std::pair<Value, bool> Widening::cover(const Value &Old, const Value &New,
                                       Partition Classes) {
  Terms &T = M.T;
  auto PartsOf = [&](const Term *Whole) {
    return isa<Choice>(Whole) ? T.split(T.abstract(Whole)) : T.split(Whole);
  };
  Sum From = PartsOf(Old.T), To = PartsOf(New.T), Covering = From;
  bool KeepsOffset = movesInStep(From, To);
  if (From.Base != To.Base) {
    escape(Old.T);
    escape(New.T);
    Covering.Base = nullptr;
  }
  for (const Sum &Parts : {From, To}) {
    if (Parts.Symbol)
      Classes = T.refine(Classes, Parts.Symbol->Classes);
    if (!KeepsOffset)
      Classes = T.refine(Classes, T.classesOf(Parts.Offset));
  }
  Classes = amongLooping(Classes);
  if (!KeepsOffset || From.Offset->isConstant())
    Covering.Offset = T.constant(0);

  // A counter that moves in steps of 256 stays a multiple of that.
  unsigned Zeros = KeepsOffset
                       ? lowZeroBitsOf(T.apply(Arith::Sub, To.Offset,
                                               Covering.Offset, SignedWord))
                       : 0;
  Zeros = std::min(Zeros, lowZeroBitsOf(T.apply(Arith::Sub, From.Offset,
                                                Covering.Offset, SignedWord)));
  for (const Sum &Parts : {From, To})
    if (Parts.Symbol || Parts.Base != Covering.Base)
      Zeros = std::min(
          Zeros, Parts.Base == Covering.Base ? lowZeroBitsOf(Parts.Symbol) : 0);

  Imprecision Why = dominant(
      Imprecision::Loop, dominant(T.whyUnknown(Old.T), T.whyUnknown(New.T)));
  bool IsCovered = Symbols.contains(From.Symbol) &&
                   amongLooping(From.Symbol->Classes) == Classes &&
                   From.Symbol->Why == Why &&
                   From.Symbol->LowZeroBits <= Zeros &&
                   From.Base == Covering.Base && From.Offset == Covering.Offset;
  if (!IsCovered) {
    Opaque *Symbol = T.opaque(
        Classes, Why,
        M.Setting.Concrete ? Definition{.Origin = Loop}
                           : T.define(Definition::Unresolved, {Old.T, New.T}));
    Symbol->LowZeroBits = Zeros;
    Symbols.insert(Covering.Symbol = Symbol);
  }
  Value Result = M.V.map(
      M.V.perhapsUndefined(M.V.dependOn(Old, New)), [&](const Term *Reading) {
        Sum Own = Covering;
        if (Reading != Old.T && KeepsOffset && !isa<Choice>(Reading))
          Own.Offset = T.split(Reading).Offset;
        return T.join(Own);
      });
  return {Result, IsCovered};
}

void Widening::assign(const Change &Where, const Value &Content) {
  Cond Writers = M.Conds.simplify(Looping, Where.Target->Owners);
  Value Merged = M.V.choose(Writers, Content, Where.Now.Content);
  // Under a condition that is too complex, a new unknown stands for both
  // values.
  if (const auto *Abstracted = dyn_cast<Opaque>(Merged.T);
      Abstracted && Abstracted != Content.T &&
      Abstracted != Where.Now.Content.T)
    Symbols.insert(Abstracted);
  M.Mem.overwrite(*Where.Target, {Where.Now.Begin, Where.Now.End, Merged});
}

bool Widening::widen(const Memory::Changes &Changed, Cond Repeating,
                     bool Again) {
  std::vector<Change> All = changesIn(Changed);
  std::vector<Value> Next;
  bool Grew = false;
  for (const Change &Cell : All) {
    Value New = M.V.within(Cell.Now.Content, Repeating);
    Value Old = Cell.Before.T ? M.V.within(Cell.Before, Looping) : New;
    // If only threads that have left wrote it, no later iteration sees that.
    bool IsKept =
        Cell.Before.T && Terms::same(M.T.within(Old.T, Repeating), New.T);
    auto [Covering, WasCovered] =
        IsKept ? std::pair(Old, true) : cover(Old, New, M.T.wholeBlock());
    Grew |= !WasCovered;
    Next.push_back(Covering);
  }
  if (Grew || Again)
    for (auto [Cell, Covering] : zip(All, Next))
      assign(Cell, Covering);
  return Grew;
}

void Widening::finish(const Memory::Changes &Changed, Cond Leavers,
                      Partition Leaving) {
  for (const Change &Cell : changesIn(Changed)) {
    Value Last = M.V.within(Cell.Now.Content, Leavers);
    // Two values that a loop leaves are not the ones that it compared.
    Symbols.clear();
    assign(Cell, cover(Last, Last, Leaving).first);
  }
}

} // namespace cuda_warp

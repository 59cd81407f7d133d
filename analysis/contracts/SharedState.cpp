// The two ways in which a block reduction goes wrong in shared memory: warps
// that share a slot, and a primitive that runs on other threads than its own.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

Verdict Judge::judgeSlots(const Event &E) {
  const auto &[Slot, Stored] = *E.as<SharedStore>();
  Partition Slots = T.classesOf(T.within(Slot.T, E.Active));
  Partition Contents = T.classesOf(T.within(Stored.T, E.Active));
  // A warp's own result under an index of x is meant to have its own slot, even
  // where all the results happen to be equal.
  bool IsPerWarp = Stored.From & Exchanged && Slot.From & FromX;
  if (!IsPerWarp && !(Stored.From & (FromYZ | Exchanged)))
    return Verdict::holds();

  auto Overwriting = [&](const ThreadSet &Threads) {
    SmallVector<int16_t, MaxThreads> FirstWriter(MaxThreads, -1);
    ThreadSet Colliding;
    for (unsigned Thread : Threads) {
      int16_t &First = FirstWriter[(*Slots)[Thread]];
      if (First < 0)
        First = Thread;
      if (First / WarpSize == Thread / WarpSize ||
          (!IsPerWarp && (*Contents)[First] == (*Contents)[Thread]))
        continue;
      for (unsigned Writer : Threads)
        if ((*Slots)[Writer] == (*Slots)[Thread])
          Colliding.insert(Writer);
      break;
    }
    return Colliding;
  };
  if (Overwriting(Conds.possible(E.Active)).empty())
    return Verdict::holds();
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (!A.always([&](const ThreadSet &S) { return !Overwriting(S).empty(); }))
      return Verdict::open();
    return Verdict::broken(
        {FaultKind::SlotOverwritten, A.example(), Overwriting(A.example())});
  });
}

Verdict Judge::judgeDeclaredBlock(const Event &E) {
  if (const auto *Stated = E.as<StatedShape>())
    return Verdict::broken({.Kind = FaultKind::StatedShapeDiffers,
                            .Threads = Ways.picture(E.Active),
                            .Declared = Stated->Shape});
  const PrimitiveCall &Call = *E.as<PrimitiveCall>();
  const BlockShape &Declared = Call.Declared, &Launched = Log.Shape;
  const ThreadSet &Everyone = Conds.everyone();
  if (Declared == Launched && !Call.NeedsAllThreads)
    return Verdict::holds();
  if (Declared == Launched)
    return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
      if (A.May != Everyone)
        return Verdict::broken(
            {FaultKind::PartialPrimitive, A.example(), Everyone - A.May});
      return A.isExact() || agree(Everyone, A.Classes) ? Verdict::holds()
                                                       : Verdict::open();
    });

  // A primitive numbers the threads by the declared extents, and leaves out an
  // axis that is declared as 1.
  auto RankOf = [&](unsigned Id) {
    unsigned X = Id % Launched.X, Y = Id / Launched.X % Launched.Y,
             Z = Id / Launched.X / Launched.Y;
    return X + (Declared.Y > 1 ? Y * Declared.X : 0) +
           (Declared.Z > 1 ? Z * Declared.X * Declared.Y : 0);
  };
  Partition Storage = T.classesOf(Call.Storage.T);
  auto Fits = [&](const ThreadSet &Threads) {
    // The threads that share one piece of storage are one instance.
    SmallDenseMap<int64_t, ThreadSet, 2> Ranks;
    for (unsigned Thread : Threads) {
      ThreadSet &Taken = Ranks[(*Storage)[Thread]];
      unsigned Rank = RankOf(Thread);
      if (Rank >= Declared.threads() || Taken.contains(Rank))
        return false;
      Taken.insert(Rank);
    }
    return Call.TakesCount || all_of(Ranks, [&](const auto &Instance) {
             return Instance.second.size() == Declared.threads();
           });
  };
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (!A.isExact() || Storage == T.eachThread())
      return Verdict::open();
    return Fits(A.May)
               ? Verdict::holds()
               : Verdict::broken({.Kind = FaultKind::DeclaredShapeDiffers,
                                  .Threads = A.May,
                                  .Declared = Declared});
  });
}

} // namespace cuda_warp

// Finds the earlier accesses that a new one overlaps, and forgets those that
// it makes needless.

#include "analysis/order/HazardFinder.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace cuda_warp {

/// The bytes of the word at \p Word that lie in [Begin, End).
static uint8_t bytesIn(uint32_t Word, uint32_t Begin, uint32_t End) {
  return maskTrailingOnes<uint8_t>(std::min(End - Word, 4u)) &
         maskTrailingZeros<uint8_t>(std::max(Begin, Word) - Word);
}

static void forgetBytes(auto &List, uint8_t Bytes) {
  erase_if(List, [&](auto &Old) { return !(Old.Bytes &= ~Bytes); });
}

bool HazardFinder::wasWritten(Spot At, uint32_t Size) const {
  const Shadow &Block = Shadows[At.Owner];
  return any_of(Block.SharedRanges,
                [&](const Range &Old) {
                  return Old.Begin < At.Offset + Size && At.Offset < Old.End &&
                         accessOf(Old.By).Kind != Access::Read;
                }) ||
         any_of(seq<uint32_t>(At.Offset / WordBytes,
                              divideCeil(At.Offset + Size, WordBytes)),
                [&](uint32_t Number) {
                  auto Words = Block.Pages.find(Number / PageWords);
                  return Words != Block.Pages.end() &&
                         !Words->second[Number % PageWords].Writes.empty();
                });
}

void HazardFinder::touchRange(const Record &New, Spot At, int64_t Begin,
                              std::vector<Range> &Ranges) {
  const Access &Own = accessOf(New);
  Range Taken{New, Begin, Begin + Own.Size, Order.generationOf(New.Warp)};
  auto Same = find_if(Ranges, [&](const Range &Old) {
    const Access &Other = accessOf(Old.By);
    return Old.Begin == Begin && Old.End == Taken.End &&
           Old.By.When.Agent == New.When.Agent && Old.By.Lanes == New.Lanes &&
           Other.Kind == Own.Kind && Other.Rows == Own.Rows &&
           Other.IsCertain == Own.IsCertain;
  });
  Work += Ranges.size() / 4;
  if (Same == Ranges.end() || Same->Generation != Taken.Generation) {
    for (const Range &Old : Ranges)
      if (Old.Begin < Taken.End && Begin < Old.End &&
          accessOf(Old.By).Rows & Own.Rows)
        compare(Old.By, New, {At.Owner, uint32_t(std::max(Begin, Old.Begin))});
    if (Own.In == Space::Shared)
      sweepWords(New, At);
    // Its own lanes may pick one place.
    if (!Own.IsCertain && Own.In == Space::Shared)
      compare(New, New, At);
  }
  if (Own.By == Agent::BulkStore && Own.In == Space::Shared && Own.IsCertain &&
      Same == Ranges.end() && !wasWritten(At, Own.Size))
    report({HazardKind::Unwritten, accessorOf(New), std::nullopt, Space::Shared,
            At.Owner, At.Offset});
  if (Own.Kind == Access::Allocate)
    erase_if(Ranges, [&](const Range &Old) {
      return Begin <= Old.Begin && Old.End <= Taken.End;
    });
  if (Same == Ranges.end() || Own.Kind == Access::Allocate)
    Ranges.push_back(Taken);
  else
    *Same = Taken;
}

void HazardFinder::sweepWords(const Record &New, Spot At) {
  const Access &Own = accessOf(New);
  constexpr uint32_t PageBytes = PageWords * WordBytes;
  uint32_t End = At.Offset + Own.Size;
  std::map<uint32_t, Page> &Pages = Shadows[At.Owner].Pages;
  for (auto &[Number, Words] :
       make_range(Pages.lower_bound(At.Offset / PageBytes),
                  Pages.lower_bound(divideCeil(End, PageBytes))))
    for (auto [Index, Cell] : enumerate(Words)) {
      uint32_t Offset = Number * PageBytes + uint32_t(Index) * WordBytes;
      if (Offset + WordBytes <= At.Offset || Offset >= End)
        continue;
      uint8_t Bytes = bytesIn(Offset, At.Offset, End);
      for (auto *List : {&Cell.Writes, &Cell.Reads}) {
        if (List == &Cell.Reads && Own.Kind == Access::Read)
          continue;
        for (const Record &Old : *List)
          if (Old.Bytes & Bytes)
            compare(Old, New, {At.Owner, Offset});
        if (Own.Kind == Access::Write && Own.IsCertain)
          forgetBytes(*List, Bytes);
      }
    }
}

void HazardFinder::touchScattered(const Record &New) {
  const Access &Own = accessOf(New);
  unsigned FirstThread = Code.threadOf(New.Warp, 1);
  bool HasValue = Own.Kind != Access::Read && !Own.isAtomic();
  SmallVector<std::pair<Record, Spot>, WarpSize> Groups;
  uint32_t Lowest = UINT32_MAX, Highest = 0;
  for (uint32_t Left = New.Lanes; Left;) {
    unsigned Lane = std::countr_zero(Left), Thread = FirstThread + Lane;
    Record Alike = New;
    // Neighbours that do the same are one record.
    for (Alike.Lanes = 0;
         Lane < WarpSize && Left >> Lane & 1 &&
         Own.Address[FirstThread + Lane] == Own.Address[Thread] &&
         (!HasValue ||
          Own.Written.Labels[FirstThread + Lane] == Own.Written.Labels[Thread]);
         ++Lane)
      Alike.Lanes |= 1u << Lane;
    Left &= ~Alike.Lanes;
    if (std::optional<Spot> At = locate(Alike)) {
      Groups.push_back({Alike, *At});
      Lowest = std::min(Lowest, At->Offset);
      Highest = std::max(Highest, At->Offset + Own.Size);
    }
  }
  SmallVector<const Range *> Near;
  std::optional<unsigned> Owner;
  for (const auto &[Alike, At] : Groups) {
    if (std::exchange(Owner, At.Owner) != At.Owner) {
      Near.clear();
      for (const Range &Old : Shadows[At.Owner].SharedRanges)
        if (Old.Begin < Highest && Lowest < Old.End &&
            (Own.Kind != Access::Read || accessOf(Old.By).Kind != Access::Read))
          Near.push_back(&Old);
    }
    touchBytes(Alike, At, Near);
  }
}

void HazardFinder::touchBytes(const Record &New, Spot At,
                              ArrayRef<const Range *> Near) {
  const Access &Own = accessOf(New);
  uint32_t End = At.Offset + Own.Size;
  bool WasWritten = false;
  for (const Range *Old : Near)
    if (Old->Begin < End && At.Offset < Old->End) {
      WasWritten = true;
      compare(Old->By, New, At);
    }
  Page *Words = nullptr;
  for (uint32_t Number :
       seq<uint32_t>(At.Offset / WordBytes, divideCeil(End, WordBytes))) {
    if (!Words || Number % PageWords == 0)
      Words = &Shadows[At.Owner].Pages[Number / PageWords];
    Word &Cell = (*Words)[Number % PageWords];
    Record Part = New;
    Part.Bytes = bytesIn(Number * WordBytes, At.Offset, End);
    WasWritten |= any_of(
        Cell.Writes, [&](const Record &Old) { return Old.Bytes & Part.Bytes; });
    Spot Here{At.Owner, std::max(Number * WordBytes, At.Offset)};
    if (Own.Kind == Access::Read)
      read(Cell, Part, Here);
    else
      write(Cell, Part, Here);
  }
  if (WasWritten || !Own.IsCertain ||
      (Own.Kind != Access::Read && !Own.Accumulates))
    return;
  Hazard &Noted = report({HazardKind::Unwritten, accessorOf(New), std::nullopt,
                          Space::Shared, At.Owner, At.Offset});
  if (Own.Kind == Access::Read)
    suspect(Noted, New);
}

/// A later access of the same lanes is at least as hard to order against.
void HazardFinder::remember(SmallVectorImpl<Record> &List,
                            const Record &New) const {
  const Access &Own = accessOf(New);
  erase_if(List, [&](Record &Old) {
    if (Old.When.Agent != New.When.Agent || Old.Bytes & ~New.Bytes ||
        Old.When.Time == New.When.Time)
      return false;
    const Access &Other = accessOf(Old);
    if (Other.Kind != Own.Kind || Other.IsCertain != Own.IsCertain)
      return false;
    // Of equal writes, the first is the easiest to be ordered after.
    if (Own.Kind == Access::Write && Own.IsCertain)
      return false;
    Old.Lanes &= ~Order.lanesBefore(New.Warp, std::countr_zero(New.Lanes),
                                    Old.When.Time) &
                 ~New.Lanes;
    return !Old.Lanes;
  });
  if (!List.empty() && List.back().Index == New.Index &&
      List.back().Warp == New.Warp && List.back().Bytes == New.Bytes &&
      (Own.Kind == Access::Read || Own.isAtomic()))
    List.back().Lanes |= New.Lanes;
  else
    List.push_back(New);
}

void HazardFinder::read(Word &Cell, const Record &New, Spot At) {
  // To have seen one of several equal writes is to have seen the value.
  Record Open = New;
  for (const Record &Old : Cell.Writes) {
    const Access &Other = accessOf(Old);
    if (Other.Kind != Access::Write || !Other.IsCertain ||
        New.Bytes & ~Old.Bytes)
      continue;
    if (Old.Warp != New.Warp || Other.By != Agent::Thread) {
      Open.Lanes = Order.clockOf(New.Warp).has(Old.When) ? 0 : Open.Lanes;
      continue;
    }
    for (uint32_t Left = Open.Lanes; Left; Left &= Left - 1)
      if (Old.Lanes &
          Order.lanesBefore(New.Warp, std::countr_zero(Left), Old.When.Time))
        Open.Lanes &= ~(Left & -Left);
  }
  for (const Record &Old : Cell.Writes)
    if (const Record &Readers =
            accessOf(Old).Kind == Access::Write && accessOf(Old).IsCertain
                ? Open
                : New;
        Old.Bytes & New.Bytes && Readers.Lanes)
      compare(Old, Readers, At);
  Work += 1 + Cell.Reads.size() / 4;
  remember(Cell.Reads, New);
}

/// Unordered writes that only may be equal are taken to be, with a doubt.
bool HazardFinder::repeatsValue(Record Old, Record New) {
  const Access &First = accessOf(Old), &Second = accessOf(New);
  unsigned One = Code.threadOf(Old.Warp, Old.Lanes),
           Other = Code.threadOf(New.Warp, New.Lanes);
  if (First.Kind != Second.Kind || First.Size != Second.Size ||
      First.Address[One] + First.Shift != Second.Address[Other] + Second.Shift)
    return false;
  const Contents &A = First.Written, &B = Second.Written;
  bool AreKin = A.Family == B.Family;
  if (AreKin && A.Labels[One] == B.Labels[Other])
    return Second.Kind == Access::Write || isUnordered(Old, New);
  if ((AreKin ? !A.MayCoincide : First.Site != Second.Site) ||
      !isUnordered(Old, New))
    return false;
  Doubtful = Doubtful ? Doubtful : Second.Site;
  return true;
}

void HazardFinder::write(Word &Cell, const Record &New, Spot At) {
  const Access &Own = accessOf(New);
  auto Overlaps = [&](const Record &Old) { return Old.Bytes & New.Bytes; };
  Work += 1 + Cell.Writes.size();
  bool IsFirst = none_of(Cell.Writes, [&](const Record &Old) {
    return accessOf(Old).Kind == Access::InitMbarrier;
  });
  if (!Own.isAtomic() && any_of(Cell.Writes, Overlaps) &&
      all_of(Cell.Writes, [&](const Record &Old) {
        return !Overlaps(Old) || repeatsValue(Old, New);
      })) {
    // Lanes that have written it before add nothing.
    if (none_of(Cell.Writes, [&](const Record &Old) {
          return Overlaps(Old) && Old.When.Agent == New.When.Agent &&
                 !(New.Lanes & ~Old.Lanes) && Own.Kind == Access::Write;
        }))
      remember(Cell.Writes, New);
    return;
  }
  for (Record Old : concat<Record>(Cell.Writes, Cell.Reads)) {
    if (!Overlaps(Old))
      continue;
    // The use that a first initialisation finds has come too early.
    if (Record Init = New; IsFirst && Own.Kind == Access::InitMbarrier &&
                           accessOf(Old).Kind == Access::UseMbarrier &&
                           isUnordered(Old, Init))
      conflict(Init, Old, At);
    else
      compare(Old, New, At);
  }
  if (Own.IsCertain && !Own.isAtomic()) {
    forgetBytes(Cell.Writes, New.Bytes);
    forgetBytes(Cell.Reads, New.Bytes);
  }
  remember(Cell.Writes, New);
}

} // namespace cuda_warp

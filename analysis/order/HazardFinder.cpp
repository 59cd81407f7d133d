// What two unordered accesses mean, and what must not outlive a block.

#include "analysis/order/HazardFinder.h"
#include "analysis/order/SharedAddress.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace cuda_warp {

/// Enough executions to tell whether a read is used.
static constexpr size_t MaxSuspectReads = 8'192;

Hazard &HazardFinder::report(Hazard New) {
  Hazard *&Same = ByKey[New.key()];
  if (!Same)
    Same = &Found.emplace_back(std::move(New));
  return *Same;
}

Accessor HazardFinder::accessorOf(const Record &Past) const {
  const Access &Own = accessOf(Past);
  return {Code.blockOf(Past.Warp), Code.threadOf(Past.Warp, Past.Lanes),
          Own.Site, Own.Kind, Own.By};
}

bool HazardFinder::isUnordered(Record &Old, Record &New) const {
  if (Old.Warp != New.Warp || accessOf(Old).By != Agent::Thread)
    return !Order.clockOf(New.Warp).has(Old.When);
  uint32_t Earlier = 0, Later = 0;
  for (uint32_t Left = New.Lanes; Left; Left &= Left - 1)
    if (uint32_t Open =
            Old.Lanes & ~Order.lanesBefore(New.Warp, std::countr_zero(Left),
                                           Old.When.Time)) {
      Earlier |= Open;
      Later |= Left & -Left;
    }
  if (!Later)
    return false;
  // The first lanes of the two are shown, so they must differ.
  if (std::countr_zero(Earlier) == std::countr_zero(Later)) {
    uint32_t &Several = std::has_single_bit(Earlier) ? Later : Earlier;
    Several &= Several - 1;
  }
  Old.Lanes = Earlier;
  New.Lanes = Later;
  return true;
}

static bool usesAsyncProxy(Agent By) {
  return is_contained(
      {Agent::BulkStore, Agent::Delivery, Agent::Wgmma, Agent::TensorCore}, By);
}

void HazardFinder::compare(Record Old, Record New, Spot At) {
  ++Work;
  const Access &First = accessOf(Old), &Second = accessOf(New);
  // One agent's work is pipelined. Two deliveries to one place mostly bring the
  // same data, and a ring that loses one has a reader to show it.
  if (!First.conflictsWith(Second) || Second.Kind == Access::Allocate ||
      (First.By == Second.By && First.By != Agent::Thread &&
       (Old.Warp == New.Warp || First.By == Agent::Delivery)))
    return;
  if (isUnordered(Old, New))
    return conflict(Old, New, At);
  // CuTe's tutorials leave it out after `cp.async`, and before `tcgen05.mma`.
  bool NeedsFence =
      Code.IsPedantic
          ? First.By == Agent::Thread || First.By == Agent::Copy
          : First.By == Agent::Thread && Second.By != Agent::TensorCore;
  if (NeedsFence && Second.Kind == Access::Read && Second.In != Space::Tensor &&
      usesAsyncProxy(Second.By) && First.IsCertain && Second.IsCertain &&
      !Order.clockOf(New.Warp).hasFenced(Old.When))
    report({HazardKind::UnfencedWrite, accessorOf(New), accessorOf(Old),
            Second.In, At.Owner, At.Offset});
}

static HazardKind kindOf(Access::Form First, Access::Form Second) {
  auto Either = [&](Access::Form Kind) {
    return First == Kind || Second == Kind;
  };
  if (Either(Access::InitMbarrier) && Either(Access::UseMbarrier))
    return First == Access::InitMbarrier ? HazardKind::MbarrierNotVisible
                                         : HazardKind::MbarrierInUse;
  if (First == Access::Allocate ||
      (Either(Access::Publish) && Either(Access::Read)))
    return HazardKind::AddressNotPublished;
  return Either(Access::Free) ? HazardKind::FreedInUse : HazardKind::Race;
}

void HazardFinder::suspect(Hazard &Into, const Record &Read) {
  if (Into.Reads.size() < MaxSuspectReads)
    Into.Reads.push_back({Read.Index, Read.Warp, Read.Lanes});
}

void HazardFinder::conflict(const Record &Old, const Record &New, Spot At) {
  const Access &First = accessOf(Old), &Second = accessOf(New);
  if (!First.IsCertain || !Second.IsCertain ||
      (Old.Warp == New.Warp && First.By == Agent::Thread &&
       Order.meetsApart(New.Warp))) {
    Doubtful = Doubtful ? Doubtful : (First.IsCertain ? Second : First).Site;
    return;
  }
  Hazard Shown{kindOf(First.Kind, Second.Kind),
               accessorOf(New),
               accessorOf(Old),
               Second.In,
               At.Owner,
               At.Offset};
  // The order of the source says more than that of this schedule.
  if (Shown.Kind == HazardKind::Race && Old.Index > New.Index &&
      First.By == Agent::Thread && Second.By == Agent::Thread)
    std::swap(Shown.At, *Shown.Earlier);
  Hazard &Noted = report(Shown);
  if (Noted.isWithinWarp() && !Shown.isWithinWarp()) {
    Shown.Reads = std::move(Noted.Reads);
    Noted = std::move(Shown);
  }
  for (const Record &One : {Old, New})
    if (const Access &Own = accessOf(One);
        Noted.Kind == HazardKind::Race && Own.Kind == Access::Read &&
        Own.By == Agent::Thread && Own.In == Space::Shared)
      suspect(Noted, One);
}

/// Fails for a rank beyond the cluster.
std::optional<HazardFinder::Spot> HazardFinder::locate(const Record &New) {
  const Access &Own = accessOf(New);
  std::optional<SharedAddress> At = SharedAddress::decode(
      Own.Address[Code.threadOf(New.Warp, New.Lanes)] + Own.Shift);
  if (!At || At->Rank >= Code.ClusterSize)
    return std::nullopt;
  Spot Found{unsigned(alignDown(Code.blockOf(New.Warp), Code.ClusterSize)) +
                 At->Rank,
             At->Offset};
  if (Found.Owner != Code.blockOf(New.Warp) && Own.IsCertain)
    visit(New, Found);
  return Found;
}

void HazardFinder::visit(const Record &New, Spot At) {
  if (!Order.hasHeardFrom(New.Warp, At.Owner))
    report({HazardKind::PeerNotStarted, accessorOf(New), std::nullopt,
            accessOf(New).In, At.Owner, At.Offset});
  Shadows[At.Owner].Visitors[New.When.Agent] = {New, At.Offset};
}

void HazardFinder::touchAccumulators(const Record &New) {
  unsigned Multiply = accessOf(New).Address.Common;
  if (Epoch When = Multiplies.lookup({Multiply, New.Warp});
      !Order.clockOf(New.Warp).has(When))
    report({HazardKind::EarlyResult, accessorOf(New),
            accessorOf({Multiply, New.Warp, New.Lanes, When}),
            Space::Accumulators});
}

void HazardFinder::touchColumns(const Record &New, Spot At) {
  const Access &Own = accessOf(New);
  TensorMemory &Held = Columns[At.Owner];
  touchRange(New, At, At.Offset, Shadows[At.Owner].TensorRanges);
  if (!Own.IsCertain || Own.Kind == Access::Allocate)
    return;
  Hazard Misuse{HazardKind::WrongFree,
                accessorOf(New),
                Held.LastFree,
                Space::Tensor,
                At.Owner,
                At.Offset,
                Own.Size};
  if (Own.Kind != Access::Free) {
    // An allocation that is yet to come finds this access unordered.
    std::optional<uint32_t> Missing =
        Held.firstMissing(At.Offset, At.Offset + Own.Size);
    if (!Missing)
      return;
    Misuse.Kind = HazardKind::NotAllocated;
    Misuse.Offset = *Missing;
  } else if (auto Freed = Held.Live.extract(At.Offset)) {
    Held.LastFree = Misuse.At;
    Misuse.Earlier = Freed.mapped().By;
    Misuse.Expected = Freed.mapped().Width;
    if (Misuse.Expected == Own.Size)
      return;
  }
  report(Misuse);
}

void HazardFinder::touch(unsigned Index, unsigned Warp, uint32_t Lanes) {
  const Access &Own = Code.Accesses[Index];
  Record New{Index, Warp, Lanes, Order.begin(Warp, Own)};
  if (Own.By == Agent::Wgmma)
    Multiplies[{Index, Warp}] = New.When;
  if (Own.In == Space::Accumulators)
    return touchAccumulators(New);
  if (Own.In == Space::TensorMap)
    return touchRange(New, {}, Own.Address.Common, MapRanges);
  if (Own.IsScattered)
    return touchScattered(New);
  std::optional<Spot> At = locate(New);
  if (At && Own.In == Space::Tensor)
    touchColumns(New, *At);
  else if (At)
    touchRange(New, *At, At->Offset, Shadows[At->Owner].SharedRanges);
}

void HazardFinder::start(const Step &Work, unsigned Warp) {
  Order.start(Work, Warp);
  // As in the search for hangs, no thread sleeps through the tensor cores'
  // work.
  if (Work.isSlow() && !Code.IsPedanticOnLifetimes)
    for (Shadow &Block : Shadows)
      Block.Visitors.remove_if([&](const auto &Entry) {
        return accessOf(Entry.second.first).By == Agent::Thread;
      });
}

void HazardFinder::finish() {
  for (auto [Block, Own] : enumerate(Shadows)) {
    // A block's memory stays until its last thread has exited.
    VectorClock AtExit;
    for (unsigned Warp : seq(Code.Shape.warps()))
      AtExit.join(Order.clockOf(Code.warpOf(Block, Warp)));
    auto Expect = [&, Owner = unsigned(Block)](const Record &Past,
                                               uint32_t Offset) {
      if (accessOf(Past).IsCertain && !AtExit.has(Past.When))
        report({HazardKind::BlockGone, accessorOf(Past), std::nullopt,
                accessOf(Past).In, Owner, Offset});
    };
    for (const auto &[Visit, Offset] : make_second_range(Own.Visitors))
      Expect(Visit, Offset);
    for (const Range &Past : Own.SharedRanges)
      // CUTLASS and DeepGEMM wait for each store but the last.
      if (Agent By = accessOf(Past.By).By;
          By == Agent::Delivery ||
          (By == Agent::BulkStore && (Code.IsPedanticOnLifetimes ||
                                      !Order.hasWaitedForStores(Past.By.Warp))))
        Expect(Past.By, Past.Begin);
    for (const auto &[First, Left] : Columns[Block].Live)
      report({HazardKind::Leak, Left.By, std::nullopt, Space::Tensor,
              unsigned(Block), First, Left.Width});
  }
}

} // namespace cuda_warp

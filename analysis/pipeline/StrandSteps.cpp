// Turns the instructions that order warps into steps.

#include "analysis/models/HostServices.h"
#include "analysis/pipeline/Strand.h"

using namespace clang;

namespace cuda_warp {

/// A block takes over this many clusters of the grid, which gives it a third
/// tile.
static constexpr unsigned MaxCancellations = 2;
static constexpr int32_t ResponseBytes = 16;

void Strand::meet(Step New, Barrier At, const ThreadSet &Callers, bool Joins,
                  bool Passes) {
  New.Target = Run.Code.indexOf(At);
  for (Step::Form Kind : {Step::Join, Step::Pass}) {
    New.Kind = Kind;
    if (Kind == Step::Join ? Joins : Passes)
      add(New, Callers);
  }
}

/// Zero if the tensor map is out of sight.
int32_t Strand::bytesOfBox(const Instruction &I, unsigned MapPosition) {
  Value Map = I.operandAt(MapPosition);
  if (!Map.T || !I.Name.detailOf("im2col").empty())
    return 0;
  const Term *Address = M.T.within(Map.T, M.Active);
  if (!baseOf(Address) && !isa<Known>(Address) &&
      llvm::is_contained({Imprecision::SkippedCall, Imprecision::Loop},
                         M.T.whyUnknown(Address)))
    demand(Dependencies(M.T).add(Address));
  std::optional<int64_t> First =
      baseOf(Address) ? constantOf(M.Mem.load({Address, 64}).T) : std::nullopt;
  if (!First || (*First ^ TensorMapMark) >> 32)
    return 0;
  return int32_t(*First) * (I.Name.detailOf("tile").ends_with("4") ? 4 : 1);
}

/// The response is the x of the cluster plus one, then its y and z; or zero.
void Strand::cancelCluster(const Instruction &I, uint32_t Blocks) {
  const Known *Places = require(I.operandAt(0), I.At);
  if (!Places)
    return;
  uint64_t Response = 0;
  if (int64_t Next = Run.clusterOf(Block) + ++Cancellations;
      Cancellations <= MaxCancellations && Next < Run.clusters()) {
    auto [X, Y, Z] = Run.clusterAt(Next);
    Response = (X + 1) | Y << 32 | Z << 48;
  }
  forEachGroup(Places, [&](const ThreadSet &Callers, unsigned Any) {
    uint32_t Offset =
        SharedAddress::decode((*Places)[Any]).value_or(SharedAddress{}).Offset;
    for (unsigned Other : llvm::seq(Run.Code.ClusterSize))
      for (uint32_t Half : {0, 8})
        if (Blocks >> Other & 1)
          add({.Kind = Step::Store,
               .Target = placeAt(Other, Offset + Half),
               .Bytes = 8,
               .Content = Half ? 0 : Response},
              Callers);
  });
}

Results Strand::testPhase(const Instruction &I, Step New) {
  const Known *Places = require(I.operandAt(0), I.At),
              *Phases = require(I.operandAt(1), I.At);
  if (!Places || !Phases)
    return {M.V.constant(1)};

  bool Blocks = Run.Setup.Sketch.Waits.lookup_or(New.Site, I.IsInLoop),
       HasCaughtUp = false;
  ThreadSet Failing;
  forEachGroup({Places, Phases}, [&](const ThreadSet &Callers, unsigned Any) {
    std::optional<SharedAddress> Shared = SharedAddress::decode((*Places)[Any]);
    if (!Shared)
      return stop(OrderDoubt::ValueUnknown, I.At);
    New.Target = placeAt(Shared->Rank, Shared->Offset);
    New.Parity = (*Phases)[Any] & 1;
    New.Token = I.has("parity") ? 0 : (*Phases)[Any];

    // A peek fails at first, which leads to the wait behind it. One that comes
    // again is a poll, and gets the truth.
    bool Succeeds = Blocks;
    if (!Blocks && FailedPeeks.contains({New.Site, New.Target})) {
      if (!std::exchange(HasCaughtUp, true))
        catchUp();
      Succeeds = Run.Play.mbarrier(New.Target)
                     .hasCompleted(Run.Play.parityOf(
                         New, Run.Code.warpOf(Block, Any / WarpSize)));
    }
    New.Kind = Succeeds ? Step::Await : Step::Peek;
    if (Recorder)
      Recorder->useMbarrier(I, Ordering::TestPhase, New, Callers);
    add(New, Callers);
    if (!Succeeds) {
      Failing |= Callers;
      FailedPeeks.insert({New.Site, New.Target});
    }
  });
  IsPolling = HasCaughtUp && !Failing.empty();
  if (Failing.empty() || Failing == activeThreads())
    return {M.V.constant(Failing.empty())};
  return {M.T.boolean(M.Conds.negate(M.Conds.of(Failing)))};
}

Results Strand::useMbarrier(const Instruction &I, const Ordering &Row,
                            Step New) {
  auto Operand = [&](uint8_t Position, int64_t Default) {
    return I.operandAt(Position).T ? require(I.operandAt(Position), I.At)
                                   : M.T.constant(Default);
  };
  bool Arrives =
      llvm::is_contained({Ordering::Arrive, Ordering::ArriveAndDrop,
                          Ordering::Commit, Ordering::ArriveAfterCopies},
                         Row.Does);
  int64_t FixedBytes = 0;
  if (Row.Does == Ordering::TensorCopy)
    Run.AssumesBytes |= New.HasUnknownBytes = !(FixedBytes = bytesOfBox(I, 1));
  else if (Row.Does == Ordering::TryCancel)
    FixedBytes = ResponseBytes;
  else if (Row.Does == Ordering::AsyncStore && !I.Name.types().empty())
    FixedBytes = (I.Name.types().back().ends_with("64") ? 8 : 4) *
                 (I.Sources.size() - 2);

  bool Multicasts = I.has("multicast");
  const Known *Places = require(I.operandAt(Row.Mbarrier), I.At),
              *Counts = Operand(Row.Count, Arrives),
              *Bytes = Operand(Row.Bytes, FixedBytes),
              *Masks = Operand(Multicasts ? Row.Blocks : Ordering::None,
                               (1 << Run.Code.ClusterSize) - 1);
  if (M.IsStopped)
    return {M.V.constant(0)};
  if (Row.Does == Ordering::TryCancel)
    cancelCluster(I, Multicasts ? Masks->Min : 1 << Rank);
  if (Row.Does == Ordering::BulkCopy)
    keep({I.Sources[0], uint64_t(uint32_t(Bytes->Max)) * 8},
         unknownAt(I.operandAt(1).T));
  if (Row.Does == Ordering::AsyncStore)
    keep({I.Sources[0], uint64_t(FixedBytes) * 8},
         I.Sources.size() == 3 && I.Name.opcode() == "st"
             ? I.Sources[1].T
             : unknownAt(I.Sources[0].T));

  New.Kind = Row.Does == Ordering::InitMbarrier    ? Step::InitMbarrier
             : Row.Does == Ordering::ArriveAndDrop ? Step::ArriveAndDrop
             : Row.Does == Ordering::Arrive || Row.Does == Ordering::ExpectBytes
                 ? Step::Arrive
                 : Step::Start;
  New.Work = Row.Does == Ordering::Commit              ? Agent::TensorCore
             : Row.Does == Ordering::ArriveAfterCopies ? Agent::Copy
                                                       : Agent::Delivery;
  if (Arrives && Run.Setup.Sketch.UsesTokens)
    New.Token = ++Run.Tokens;
  forEachGroup({Places, Counts, Bytes, Masks}, [&](const ThreadSet &Callers,
                                                   unsigned Any) {
    std::optional<SharedAddress> Shared = SharedAddress::decode((*Places)[Any]);
    if (!Shared)
      return stop(OrderDoubt::ValueUnknown, I.At);
    New.Count = (*Counts)[Any];
    New.Bytes = (*Bytes)[Any];
    New.Target = placeAt(Shared->Rank, Shared->Offset);
    if (Row.Does == Ordering::ArriveAfterCopies && !I.has("noinc"))
      add({.Kind = Step::Arrive,
           .Target = New.Target,
           .Count = -1,
           .Site = New.Site},
          Callers);
    auto Signal = [&](std::optional<unsigned> Receiver) {
      if (Recorder)
        Recorder->useMbarrier(I, Row.Does, New, Callers, Receiver);
      add(New, Callers);
    };
    if (!Multicasts)
      return Signal(std::nullopt);

    // For a pair of blocks, a copy signals the one that its address picks.
    bool SignalsInPair =
        Row.Does == Ordering::TensorCopy && I.Name.detailOf("cta_group") == "2";
    for (unsigned Other : llvm::seq(Run.Code.ClusterSize))
      if ((*Masks)[Any] >> Other & 1) {
        New.Target =
            placeAt(SignalsInPair ? (Other & ~1u) | (Shared->Rank & 1) : Other,
                    Shared->Offset);
        Signal(Other);
      }
  });
  return {M.V.constant(New.Token)};
}

Results Strand::useBarrier(const Instruction &I, const Ordering &Row,
                           Step New) {
  bool Reduces = Row.Does == Ordering::ReduceAtBarrier;
  const Known *Numbers = require(I.operandAt(0), I.At);
  const Known *Counts = I.Sources.size() > 1u + Reduces
                            ? require(I.Sources[1], I.At)
                            : M.T.constant(0);
  if (!Numbers || !Counts)
    return {M.V.constant(0)};
  forEachGroup({Numbers, Counts}, [&](const ThreadSet &Callers, unsigned Any) {
    New.Count = (*Counts)[Any];
    if (Recorder && uint32_t((*Numbers)[Any]) > 15)
      Recorder->report(HazardKind::BarrierOutOfRange, Any,
                       uint32_t((*Numbers)[Any]));
    meet(New, {Barrier::Named, Block, uint32_t((*Numbers)[Any]) % 16}, Callers,
         true, Row.Does != Ordering::ArriveAtBarrier);
  });
  if (!Reduces)
    return {M.V.constant(0)};

  // Only a whole block whose threads agree shows its result to one strand.
  std::optional<int64_t> Vote =
      constantOf(M.T.within(I.Sources.back().T, M.Active));
  if (Vote && M.Active == Always &&
      (*Vote == 0 || !I.Name.oneOf({"and", "or"}).empty()))
    return {M.V.constant(*Vote != 0)};
  return {M.V.functionOf(I.Sources, Imprecision::RunTimeValue)};
}

Results Strand::order(const Instruction &I, const Ordering &Row) {
  Results Nothing{M.V.constant(0)};
  // Lanes that meet order no other warp, so these may be left out.
  if (Row.Does == Ordering::SyncWarp) {
    if (M.Conds.isKnown(M.Active) && !I.Sources.empty() &&
        uint32_t(constantOf(I.Sources[0].T).value_or(0)) == UINT32_MAX)
      add({Step::MeetInWarp}, activeThreads());
    return Nothing;
  }
  if (!require(M.Active, I.At))
    return Nothing;

  Step New{.Site = M.siteAt(I.At, I.Index)};
  ThreadSet Callers = activeThreads();
  switch (Row.Does) {
  case Ordering::TestPhase:
    return testPhase(I, New);
  case Ordering::SyncAtBarrier:
  case Ordering::ReduceAtBarrier:
  case Ordering::ArriveAtBarrier:
    return useBarrier(I, Row, New);
  case Ordering::ArriveInCluster:
  case Ordering::WaitInCluster:
    meet(New, {Barrier::Cluster, Block - Rank}, Callers,
         Row.Does == Ordering::ArriveInCluster,
         Row.Does == Ordering::WaitInCluster);
    return Nothing;
  case Ordering::ArriveInGrid:
    meet(New, {Barrier::Named, Block}, Callers);
    meet(New, {Barrier::Grid}, Callers & ThreadSet::ofWarp(0), true, false);
    return Nothing;
  case Ordering::WaitInGrid:
    meet(New, {Barrier::Grid}, Callers & ThreadSet::ofWarp(0), false, true);
    meet(New, {Barrier::Named, Block}, Callers);
    return Nothing;
  case Ordering::SyncWarpgroup:
    meetInWarpgroups(New, Callers);
    return Nothing;
  case Ordering::SetRegisters:
  case Ordering::Allocate:
  case Ordering::Free:
    request(I, Row, New);
    return Nothing;
  default:
    return useMbarrier(I, Row, New);
  }
}

void Strand::meetInWarpgroups(Step New, const ThreadSet &Callers) {
  for (unsigned Group : llvm::seq(MaxThreads / WarpgroupSize))
    if (ThreadSet Own = Callers & ThreadSet::range(Group * WarpgroupSize,
                                                   (Group + 1) * WarpgroupSize);
        !Own.empty())
      meet(New, {Barrier::Warpgroup, Block, Group}, Own);
}

void Strand::request(const Instruction &I, const Ordering &Row, Step New) {
  const Known *Counts = require(I.operandAt(Row.Count), I.At);
  if (!Counts)
    return;
  if (I.Name.detailOf("cta_group") == "2") {
    New.Count = 2 * WarpSize;
    meet(New, {Barrier::Pair, Block - Rank % 2}, activeThreads());
  }
  New.Kind = Step::Request;
  New.Target = Run.Code.indexOf({Row.Does == Ordering::SetRegisters
                                     ? Barrier::RegisterPool
                                     : Barrier::TensorMemory,
                                 Block});
  forEachGroup(Counts, [&](const ThreadSet &Callers, unsigned Any) {
    New.Count = (*Counts)[Any] * (Row.Does == Ordering::Free ? -1 : 1);
    add(New, Callers);
  });
}

} // namespace cuda_warp

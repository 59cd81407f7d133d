// The accesses of PTX instructions, and the steps that order them.

#include "analysis/pipeline/AccessRecorder.h"
#include "analysis/pipeline/Strand.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

static constexpr uint32_t MbarrierBytes = 8, TensorMapBytes = 128,
                          BulkAlignment = 16, MatrixRowBytes = 16;
static constexpr int64_t MaxMbarrierCount = (1 << 20) - 1;

bool AccessRecorder::forEachNumber(
    const Value &Operand,
    llvm::function_ref<void(const ThreadSet &, int64_t)> Visit) {
  const Term *Given = Operand.T ? M.T.within(Operand.T, M.Active) : nullptr;
  const auto *Numbers = dyn_cast_if_present<Known>(Given);
  if (!Numbers) {
    demand(Dependencies(M.T).add(Given));
    return false;
  }
  Own.forEachGroup(Numbers, [&](const ThreadSet &Callers, unsigned Any) {
    Visit(Callers, (*Numbers)[Any]);
  });
  return true;
}

/// The ISA only lets `bar.warp.sync` order memory, but lanes that have just run
/// any collective are converged, and widely used code counts on that.
void AccessRecorder::orderLanes(const Instruction &I) {
  if (!I.Op || IsMuted)
    return;
  bool IsSync = I.Op->Does == Action::SyncWarp;
  if (I.Op->Does == Action::Collect &&
      (!Own.Run.Code.IsPedantic || I.Name.match("tcgen05.alloc")))
    return Own.add({.Kind = Step::OrderLanes}, Own.activeThreads());
  if (I.Op->Rule != Contract::MaskedLanes ||
      (!IsSync && Own.Run.Code.IsPedantic))
    return;
  auto Meet = [&](const ThreadSet &Callers, int64_t Mask) {
    Own.add({.Kind = Step::OrderLanes, .Count = IsSync ? int32_t(Mask) : 0},
            Callers);
  };
  if (!forEachNumber(I.operand(Operand::MemberMask), Meet))
    Meet(Own.activeThreads(), 0);
}

void AccessRecorder::orderGroups(const Instruction &I, MemoryOperation Does) {
  Step New{.Work = I.Name.opcode() == "wgmma"        ? Agent::Wgmma
                   : I.has("bulk")                   ? Agent::BulkStore
                   : I.Name.opcode() == "cp"         ? Agent::Copy
                   : I.Name.detailOf("wait") == "ld" ? Agent::TensorLoad
                                                     : Agent::TensorStore};
  std::optional<int64_t> Left =
      I.Sources.empty() ? std::nullopt : constantOf(I.Sources[0].T);
  // Where groups cannot be counted, all work is taken to be over.
  bool WaitsForAll = Does == MemoryOperation::WaitForAll ||
                     certainThreads() != Own.activeThreads() ||
                     (Does == MemoryOperation::WaitForGroups && !Left);
  if (WaitsForAll && Does != MemoryOperation::WaitForAll)
    Own.Run.Seen.SkipsRounds = true;
  New.Count = WaitsForAll ? 0 : Left.value_or(0);
  for (Step::Form Kind : {Step::CommitGroup, Step::WaitForGroups}) {
    New.Kind = Kind;
    if (WaitsForAll ||
        (Does == MemoryOperation::CommitGroup) == (Kind == Step::CommitGroup))
      Own.add(New, Own.activeThreads());
  }
}

Value AccessRecorder::moveMatrix(const Instruction &I, bool Loads) {
  unsigned Rows = repeatsOf(I.Name) * (Loads && I.has("m16n16") ? 16 : 8);
  ThreadSet Givers = ThreadSet::firstLanes(Rows) & M.Conds.everyone();
  Place Row{I.operandAt(0), MatrixRowBytes * 8ULL};
  llvm::SaveAndRestore Some(M.Active,
                            M.Conds.both(M.Active, M.Conds.of(Givers)));
  if (!Loads)
    return touch({Access::Write}, Row,
                 M.V.functionOf(I.Sources.drop_front(), Imprecision::Memory,
                                M.T.eachThread()));
  Value Marks = touch({Access::Read}, Row);
  if (Marks.Undefined)
    Marks.Undefined =
        M.V.undefinedIn({}, Marks.Undefined->May.roundedUpTo(WarpSize),
                        Marks.Undefined->Shuffle);
  return Marks;
}

Value AccessRecorder::moveScalars(const Instruction &I, MemoryOperation Does) {
  SmallVector<StringRef, 2> Types = I.Name.types();
  uint64_t Bits = 0;
  if (I.Sources.empty() || !I.Name.oneOf({"param", "local", "const"}).empty())
    return {};
  if (I.has("bulk") && I.Sources.size() > 1)
    Bits = constantOf(I.Sources[1].T).value_or(INT32_MAX) * 8;
  else if (StringRef Size = Types.empty() ? "" : Types.back().ltrim("bfsu");
           Size.consumeInteger(10, Bits))
    return {};
  else
    Bits *= (Size == "x2" ? 2UL : 1UL) * (I.has("v8")   ? 8
                                          : I.has("v4") ? 4
                                          : I.has("v2") ? 2
                                                        : 1);
  Value Content;
  if (Does != MemoryOperation::Load && I.Sources.size() > 1) {
    for (const Value &Part : I.Sources.drop_front())
      use(Part, Arithmetic);
    bool AreAlike =
        llvm::all_of(I.Sources.drop_front(), [&](const Value &Part) {
          return Part.T == I.Sources[1].T;
        });
    Content = AreAlike ? I.Sources[1]
                       : M.V.functionOf(I.Sources.drop_front(),
                                        Imprecision::Memory, M.T.eachThread());
  }
  bool IsStrong = Does == MemoryOperation::Atomic ||
                  !I.Name.oneOf({"relaxed", "acquire", "release"}).empty();
  Spins |= I.IsInLoop && Does != MemoryOperation::Store;
  return touch({.Kind = Does == MemoryOperation::Load ? Access::Read
                        : IsStrong                    ? Access::Atomic
                                                      : Access::Write,
                .IsStrong = IsStrong,
                .Accumulates = I.has("add")},
               {I.Sources[0], Bits}, Content);
}

void AccessRecorder::touchRange(Access New, int64_t Address,
                                const ThreadSet &Callers) {
  std::optional<SharedAddress> Shared = SharedAddress::decode(Address);
  std::optional<ByteRange> Whole =
      Shared ? Own.Run.Addresses.variableAt(Shared->Offset) : std::nullopt;
  if (!Whole ||
      Shared->Offset + uint64_t(New.Size) > Whole->Begin + Whole->Size) {
    Own.Run.Seen.OutOfBounds = site();
    Own.Run.Seen.WritesOutOfBounds |= New.Kind != Access::Read;
    return;
  }
  New.Address = {Address};
  add(New, Callers);
}

void AccessRecorder::copyInBulk(Access New, const Value &Address,
                                const ThreadSet &Callers,
                                std::optional<unsigned> Receiver) {
  if (!Address.T)
    return;
  bool IsBulk = Current->has("bulk");
  if (IsBulk && New.Size % BulkAlignment)
    report(HazardKind::Misaligned, Callers.first(), New.Size, BulkAlignment);
  // Of a box that is out of sight, only the start is sure.
  if (!New.Size && Current->has("tensor")) {
    New.Size = BulkAlignment;
    Own.Run.AssumesBytes = true;
  }
  llvm::SaveAndRestore Some(M.Active,
                            M.Conds.both(M.Active, M.Conds.of(Callers)));
  if (!forEachNumber(Address, [&](const ThreadSet &Group, int64_t Number) {
        SharedAddress At =
            SharedAddress::decode(Number).value_or(SharedAddress{});
        if (uint32_t Alignment =
                Current->has("tensor") ? TensorMapBytes : BulkAlignment;
            IsBulk && At.Offset % Alignment)
          report(HazardKind::Misaligned, Group.first(), At.Offset % 1'024,
                 Alignment);
        touchRange(
            New, SharedAddress{Receiver.value_or(At.Rank), At.Offset}.encode(),
            Group);
      })) {
    New.Site = site();
    touchUnknown(New, M.T.within(Address.T, M.Active));
  }
}

/// A map among the kernel's parameters cannot change.
void AccessRecorder::touchMap(Access New, const Value &Map,
                              const ThreadSet &Callers) {
  const auto *Places =
      Map.T ? dyn_cast<Known>(M.T.within(Map.T, M.Active)) : nullptr;
  if (!Places || Callers.empty())
    return;
  New.In = Space::TensorMap;
  New.Address = {(*Places)[Callers.first()]};
  New.Size = TensorMapBytes;
  if (regionOf(New.Address.Common) > 0)
    add(New, ThreadSet::range(Callers.first(), Callers.first() + 1));
}

void AccessRecorder::useMbarrier(const Instruction &I, Ordering::Form Does,
                                 const Step &Next, const ThreadSet &Callers,
                                 std::optional<unsigned> Receiver) {
  ClusterRun &Run = Own.Run;
  Barrier At = Run.Code.Barriers[Next.Target];
  if (IsMuted || Callers.empty() || At.Block >= Run.Code.Blocks)
    return;
  bool Initializes = Does == Ordering::InitMbarrier;
  if (At.Number % MbarrierBytes)
    report(HazardKind::Misaligned, Callers.first(), At.Number % 1'024,
           MbarrierBytes);
  if ((Initializes || Does == Ordering::Arrive) &&
      (Next.Count < 1 || Next.Count > MaxMbarrierCount))
    report(HazardKind::CountOutOfRange, Callers.first(), uint32_t(Next.Count),
           1);
  if (Next.Kind != Step::Start && uint32_t(Next.Bytes) > MaxMbarrierCount)
    report(HazardKind::CountOutOfRange, Callers.first(), uint32_t(Next.Bytes),
           0);
  add({.Kind = Initializes ? Access::InitMbarrier : Access::UseMbarrier,
       .IsScattered = true,
       .Address =
           {SharedAddress{At.Block % Run.Code.ClusterSize, At.Number}.encode()},
       .Size = MbarrierBytes,
       .Written = {.Labels = {Next.Count}}},
      Callers);
  if (!llvm::is_contained({Ordering::BulkCopy, Ordering::TensorCopy,
                           Ordering::AsyncStore, Ordering::TryCancel},
                          Does))
    return;
  Access Data{.Kind = Access::Write,
              .By = Agent::Delivery,
              .Size = uint32_t(Next.Bytes),
              .Mbarrier = Next.Target};
  copyInBulk(Data, I.operandAt(0), Callers, Receiver);
  Data.Kind = Access::Read;
  if (Does == Ordering::TensorCopy)
    touchMap(Data, I.operandAt(1), Callers);
  else if (Does == Ordering::BulkCopy && !I.has("global"))
    copyInBulk(Data, I.operandAt(1), Callers);
  if (MissesEarlierKernel && I.has("global"))
    report(HazardKind::EarlyLaunch, Callers.first());
}

Value AccessRecorder::record(const Instruction &I) {
  using enum MemoryOperation;
  Current = &I;
  if (M.Active == Never || M.Conds.possible(M.Active).empty())
    return {};
  // An H100 starts no multiply before all four warps have issued it. The fence
  // stands for that, since no strand skips it, even while muted.
  if (I.Name.match("wgmma.fence") && !Own.Run.Code.IsPedantic)
    Own.meetInWarpgroups({.Site = site()}, certainThreads());
  orderLanes(I);
  std::optional<MemoryOperation> Does = findMemoryOperation(I.Name);
  Value Marks;
  if (!Does) {
    if (I.Name.opcode() == "cvt")
      for (const Value &Source : I.Sources)
        use(Source, Arithmetic);
    // The matrix instructions pass on what is marked in any lane.
    if (I.Op && I.Op->Does == Action::Collect && FollowsValues)
      if (Value Mixed =
              M.V.functionOf(I.Sources, Imprecision::Memory, M.T.eachThread());
          Mixed.Undefined)
        return M.V.perhapsUndefined(Mixed);
    return {};
  }
  if (IsMuted && !onlyOrders(*Does) &&
      !llvm::is_contained({Allocate, Free, Relinquish}, *Does))
    return {};
  switch (*Does) {
  case Load:
  case Store:
  case Atomic:
    return moveScalars(I, *Does);
  case LoadMatrix:
  case StoreMatrix:
    if (!I.Sources.empty())
      Marks = moveMatrix(I, *Does == LoadMatrix);
    if (Marks.Undefined)
      Marks.T = M.T.opaque(M.T.eachThread(), Imprecision::Memory);
    break;
  case Copy:
    if (I.Sources.size() > 2) {
      noteGlobal(Access::Read, M.T.within(I.Sources[1].T, M.Active), {});
      touch({.Kind = Access::Write, .By = Agent::Copy},
            {I.Sources[0],
             uint64_t(constantOf(I.Sources[2].T).value_or(BulkAlignment)) * 8},
            Own.unknownAt(I.Sources[1].T));
    }
    break;
  case BulkStore: {
    Own.Run.Seen.HasOutput = true;
    auto Start = [&](const ThreadSet &Callers, int64_t Bytes) {
      copyInBulk({.By = Agent::BulkStore, .Size = uint32_t(Bytes)},
                 I.operandAt(1), Callers);
    };
    if (I.has("tensor")) {
      touchMap({.By = Agent::BulkStore}, I.operandAt(0), Own.activeThreads());
      Start(Own.activeThreads(), Own.bytesOfBox(I, 0));
    } else if (!forEachNumber(I.operandAt(2), Start) && I.operandAt(1).T) {
      touchUnknown({.By = Agent::BulkStore, .Site = site()},
                   M.T.within(I.operandAt(1).T, M.Active));
    }
    break;
  }
  case Wgmma:
    return multiplyInWarpgroup(I);
  case TensorMma:
    multiplyInTensorMemory(I);
    break;
  case TensorLoad:
  case TensorStore:
    moveColumns(I, *Does == TensorLoad);
    break;
  case Allocate:
    allocate(I);
    break;
  case Free:
    break;
  case Relinquish:
    Own.catchUp();
    if (ThreadSet Callers = certainThreads(); !Callers.empty())
      Own.Run.Hazards->Columns[Own.Block].Relinquished = {
          Own.Block, Callers.first(), site()};
    break;
  case Invalidate:
    touch({Access::Write}, {I.operandAt(0), MbarrierBytes * 8ULL},
          M.V.constant(0));
    break;
  case EditTensorMap:
    touchMap({.Kind = Access::Write}, I.operandAt(0), Own.activeThreads());
    if (I.has("cp_fenceproxy"))
      Own.add({.Kind = Step::ProxyFence}, Own.activeThreads());
    break;
  case CommitGroup:
  case WaitForGroups:
  case WaitForAll:
    orderGroups(I, *Does);
    break;
  case ProxyFence:
    Own.add({.Kind = Step::ProxyFence}, Own.activeThreads());
    break;
  case AwaitEarlierKernel:
    break;
  }
  return Marks;
}

void AccessRecorder::finish(const Instruction &I) {
  // A pair of blocks frees its columns once both have met.
  if (I.Op && I.Op->Does == Action::Collect && M.Active != Never) {
    if (I.Name.match("tcgen05.dealloc"))
      free(I);
    orderLanes(I);
  }
  Current = nullptr;
}

} // namespace cuda_warp

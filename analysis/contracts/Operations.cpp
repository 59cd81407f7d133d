#include "analysis/contracts/Operations.h"

using namespace llvm;

namespace cuda_warp {

using enum Contract;

/// The first row whose name starts the mnemonic applies.
static const Operation Instructions[] = {
    {"tcgen05.alloc", OneWarp, Role::Allocate, "9.7.16.5"},
    {"tcgen05.dealloc", OneWarp, Role::Plain, "9.7.16.5"},
    {"tcgen05.relinquish_alloc_permit", OneWarp, Role::Plain, "9.7.16.5"},

    {"tcgen05.mma", OneThread, Role::Plain, "9.7.16.5"},
    {"tcgen05.cp", OneThread, Role::Plain, "9.7.16.5"},
    {"tcgen05.shift", OneThread, Role::Plain, "9.7.16.5"},
    {"tcgen05.commit", OneThread, Role::Commit, "9.7.16.5"},
    {"cp.async.bulk.tensor", OneThread, Role::StoreTensor, "9.7.9.25"},
    {"cp.async.bulk.tensor", OneThread, Role::Plain, "9.7.9.25"},
    {"cp.async.bulk", OneThread, Role::Plain, "9.7.9.25"},
    {"cp.reduce.async.bulk", OneThread, Role::Plain, "9.7.9.25"},

    {"mbarrier.init", OncePerObject, Role::InitBarrier, "9.7.13.15.9"},
    {"mbarrier.inval", OncePerObject, Role::Plain, "9.7.13.15.10"},
    {"clusterlaunchcontrol.try_cancel", OncePerObject, Role::Plain,
     "9.7.13.17"},

    {"tcgen05.ld", WholeWarps, Role::Plain, "9.7.16.8.3"},
    {"tcgen05.st", WholeWarps, Role::Plain, "9.7.16.8.4"},
    {"tcgen05.wait", WholeWarps, Role::Plain, "9.7.16.8.5"},
    {"wmma", WholeWarps, Role::Plain, "9.7.14.4"},
    {"mma.sync", WholeWarps, Role::Plain, "9.7.14.5.14"},
    {"mma.sp", WholeWarps, Role::Plain, "9.7.14.6.3"},
    {"ldmatrix", WholeWarps, Role::Plain, "9.7.14.5.15"},
    {"stmatrix", WholeWarps, Role::Plain, "9.7.14.5.16"},
    {"movmatrix", WholeWarps, Role::Plain, "9.7.14.5.17"},
    {"tensormap.cp_fenceproxy", WholeWarps, Role::Plain, "9.7.13.16"},

    {"wgmma.mma_async", WholeWarpgroups, Role::Plain, "9.7.15.5.2"},
    {"wgmma.fence", WholeWarpgroups, Role::Plain, "9.7.15.7.1"},
    {"wgmma.commit_group", WholeWarpgroups, Role::Plain, "9.7.15.7.2"},
    {"wgmma.wait_group", WholeWarpgroups, Role::Plain, "9.7.15.7.3"},
    {"setmaxnreg", WholeWarpgroups, Role::SetRegisters, "9.7.19.5"},

    {"shfl.sync", MaskedLanes, Role::Shuffle, "9.7.9.6"},
    {"vote.sync", MaskedLanes, Role::Vote, "9.7.13.9"},
    {"match.any.sync", MaskedLanes, Role::Match, "9.7.13.10"},
    {"match.all.sync", MaskedLanes, Role::Match, "9.7.13.10"},
    {"redux.sync", MaskedLanes, Role::Reduce, "9.7.13.12"},
    {"elect.sync", MaskedLanes, Role::Elect, "9.7.13.14"},
    {"bar.warp.sync", MaskedLanes, Role::SyncWarp, "9.7.13.2"},

    {"bar.sync", NamedBarrier, Role::SyncBarrier, "9.7.13.1"},
    {"bar.red", NamedBarrier, Role::SyncBarrier, "9.7.13.1"},
    {"bar.arrive", NamedBarrier, Role::ArriveAtBarrier, "9.7.13.1"},

    {"mbarrier.arrive", Arrival, Role::Arrive, "9.7.13.15.13"},
    {"mbarrier.arrive_drop", None, Role::ArriveUncounted, "9.7.13.15.14"},
    {"cp.async.mbarrier.arrive", None, Role::ArriveUncounted, "9.7.13.15.15"},
    {"mbarrier.test_wait", None, Role::WaitOnBarrier, "9.7.13.15.16"},
    {"mbarrier.try_wait", None, Role::WaitOnBarrier, "9.7.13.15.16"},
};
static_assert(std::size(Instructions) < 63, "an OperationSet has 64 bits");

/// These share a name with a row, but any threads may run them.
static constexpr StringLiteral Unconstrained[] = {"cp.async.bulk.commit_group",
                                                  "cp.async.bulk.wait_group",
                                                  "cp.async.bulk.prefetch"};

static const Operation WholeBlockSync{"bar.sync", BlockBarrier,
                                      Role::SyncBarrier, "9.7.13.1"};
static const Operation WholeBlockReduce{"bar.red", BlockBarrier,
                                        Role::SyncBarrier, "9.7.13.1"};
const Operation SyncThreads{"__syncthreads", BlockBarrier, Role::SyncBarrier,
                            "9.7.13.1"};
const Operation BlockPrimitive{"CUB block primitive", DeclaredBlock,
                               Role::BlockPrimitive};
const Operation SharedStore{"shared store", OneValuePerSlot, Role::StoreShared};
const Operation UndefinedUse{"use", None, Role::UseUndefined};
const Operation WorkMark{"work", None, Role::Work};
const Operation PollMark{"poll", None, Role::Poll};
const Operation SpinMark{"spin", None, Role::Spin};

ArrayRef<Operation> allInstructions() { return Instructions; }

OperationSet bitOf(const Operation &Op) {
  for (auto [Row, Candidate] : enumerate(Instructions))
    if (&Candidate == &Op)
      return 1ULL << Row;
  return 1ULL << (Op.namesParticipants() ? 63 : 62);
}

OperationSet operationsThatNameParticipants() {
  OperationSet Set = 1ULL << 63;
  for (const Operation &Row : Instructions)
    if (Row.namesParticipants())
      Set |= bitOf(Row);
  return Set;
}

static bool startsWithWords(StringRef Mnemonic, StringRef Words) {
  return Mnemonic.consume_front(Words) &&
         (Mnemonic.empty() || Mnemonic[0] == '.' || Mnemonic[0] == ':');
}

const Operation *findInstruction(StringRef Mnemonic) {
  // `barrier{.cta}` and `bar.cta` are other spellings of `bar`.
  std::string Short;
  for (StringRef Spelling : {"barrier.cta.", "barrier.", "bar.cta."})
    if (Short.empty() && Mnemonic.consume_front(Spelling))
      Mnemonic = Short = ("bar." + Mnemonic).str();

  for (StringRef Name : Unconstrained)
    if (startsWithWords(Mnemonic, Name))
      return nullptr;
  for (const Operation &Row : Instructions)
    if (startsWithWords(Mnemonic, Row.Name) &&
        (Row.Does != Role::StoreTensor || Mnemonic.contains(".global.shared")))
      return &Row;
  return nullptr;
}

const Operation &withoutCount(const Operation &Barrier) {
  return Barrier.Name == WholeBlockReduce.Name ? WholeBlockReduce
                                               : WholeBlockSync;
}

} // namespace cuda_warp

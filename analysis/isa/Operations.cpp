#include "analysis/isa/Operations.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

using namespace llvm;

namespace cuda_warp {

namespace {
using enum Contract;
using enum Operand;
using A = Action;

// clang-format off
constexpr Operation Instructions[] = {
  {"tcgen05.alloc", "tcgen05.alloc", OneWarp, A::Collect, {Other, SameInWarp}, "9.7.16.5", KeepsItsWarp},
  {"tcgen05.dealloc", "tcgen05.dealloc", OneWarp, A::Collect, {Other, SameInWarp}, "9.7.16.5"},
  {"tcgen05.relinquish_alloc_permit", "tcgen05.relinquish_alloc_permit", OneWarp, A::Collect, {}, "9.7.16.5"},

  {"tcgen05.mma", "tcgen05.mma", OneThread, A::Issue, {}, "9.7.16.5"},
  {"tcgen05.cp", "tcgen05.cp", OneThread, A::Issue, {}, "9.7.16.5"},
  {"tcgen05.shift", "tcgen05.shift", OneThread, A::Issue, {}, "9.7.16.5"},
  {"tcgen05.commit", "tcgen05.commit", OneThread, A::Commit, {Address, Blocks}, "9.7.16.5"},
  {"cp.async.bulk", "cp.async.bulk", OneThread, A::Issue, {}, "9.7.9.25"},
  {"cp.async.bulk.tensor", "cp.async.bulk tensor", OneThread, A::Issue, {}, "9.7.9.25"},
  // A store. Ptxas emits one UTMASTG for the warp, and CUTLASS relies on it.
  {"cp.async.bulk.tensor", "cp.async.bulk tensor bulk_group", OneThread, A::Issue, {}, "9.7.9.25", OncePerWarp},
  {"cp.reduce.async.bulk", "cp.reduce.async.bulk", OneThread, A::Issue, {}, "9.7.9.25"},
  {"cp.async.bulk.commit_group", "cp.async.bulk commit_group"},
  {"cp.async.bulk.wait_group", "cp.async.bulk wait_group"},
  {"cp.async.bulk.prefetch", "cp.async.bulk prefetch"},
  {"cp.async.bulk.prefetch.tensor", "cp.async.bulk prefetch tensor"},

  {"mbarrier.init", "mbarrier init", OncePerObject, A::InitMbarrier, {Address, Count}, "9.7.13.15.9"},
  {"mbarrier.inval", "mbarrier inval", OncePerObject, A::TouchObject, {Address}, "9.7.13.15.10"},
  {"clusterlaunchcontrol.try_cancel", "clusterlaunchcontrol try_cancel", OncePerObject, A::TouchObject, {Address}, "9.7.13.17"},

  {"tcgen05.ld", "tcgen05.ld", WholeWarps, A::Collect, {SameInWarp}, "9.7.16.8.3"},
  {"tcgen05.st", "tcgen05.st", WholeWarps, A::Collect, {SameInWarp}, "9.7.16.8.4"},
  {"tcgen05.wait", "tcgen05.wait", WholeWarps, A::Collect, {}, "9.7.16.8.5"},
  {"wmma", "wmma", WholeWarps, A::Collect, {}, "9.7.14.4"},
  {"mma.sync", "mma sync", WholeWarps, A::Collect, {}, "9.7.14.5.14"},
  {"mma.sp", "mma sp sync", WholeWarps, A::Collect, {}, "9.7.14.6.3"},
  {"ldmatrix", "ldmatrix", WholeWarps, A::Collect, {}, "9.7.14.5.15"},
  {"stmatrix", "stmatrix", WholeWarps, A::Collect, {}, "9.7.14.5.16"},
  {"movmatrix", "movmatrix", WholeWarps, A::Collect, {}, "9.7.14.5.17"},
  {"tensormap.cp_fenceproxy", "tensormap cp_fenceproxy", WholeWarps, A::Collect, {}, "9.7.13.16"},

  {"wgmma.mma_async", "wgmma mma_async", WholeWarpgroups, A::Collect, {}, "9.7.15.5.2"},
  {"wgmma.fence", "wgmma fence", WholeWarpgroups, A::Collect, {}, "9.7.15.7.1"},
  {"wgmma.commit_group", "wgmma commit_group", WholeWarpgroups, A::Collect, {}, "9.7.15.7.2"},
  {"wgmma.wait_group", "wgmma wait_group", WholeWarpgroups, A::Collect, {}, "9.7.15.7.3"},
  {"setmaxnreg", "setmaxnreg", WholeWarpgroups, A::Collect, {Count}, "9.7.19.5", MeetsApart},

  {"shfl.sync", "shfl sync", MaskedLanes, A::Shuffle, {Input, SourceLane, LaneBounds, MemberMask}, "9.7.9.6"},
  {"vote.sync", "vote sync", MaskedLanes, A::Vote, {Input, MemberMask}, "9.7.13.9"},
  {"match.any.sync", "match any sync", MaskedLanes, A::Match, {Input, MemberMask}, "9.7.13.10"},
  {"match.all.sync", "match all sync", MaskedLanes, A::Match, {Input, MemberMask}, "9.7.13.10"},
  {"redux.sync", "redux sync", MaskedLanes, A::Reduce, {Input, MemberMask}, "9.7.13.12"},
  {"elect.sync", "elect sync", MaskedLanes, A::Elect, {MemberMask}, "9.7.13.14"},
  {"bar.warp.sync", "bar warp sync", MaskedLanes, A::SyncWarp, {MemberMask}, "9.7.13.2"},

  {"bar.sync", "bar sync", NamedBarrier, A::SyncAtBarrier, {BarrierNumber, Count}, "9.7.13.1"},
  {"bar.red", "bar red", NamedBarrier, A::ReduceAtBarrier, {BarrierNumber, Count}, "9.7.13.1"},
  {"bar.arrive", "bar arrive", NamedBarrier, A::ArriveAtBarrier, {BarrierNumber, Count}, "9.7.13.1"},
  {"barrier.cluster.arrive", "bar cluster arrive", ClusterBarrier, A::ArriveInCluster, {}, "9.7.13.3"},
  {"barrier.cluster.wait", "bar cluster wait", ClusterBarrier, A::WaitInCluster, {}, "9.7.13.3"},

  {"mbarrier.arrive", "mbarrier arrive", Arrival, A::Arrive, {Address, Count}, "9.7.13.15.13"},
  {"mbarrier.arrive", "mbarrier arrive expect_tx", Arrival, A::Arrive, {Address}, "9.7.13.15.13"},
  {"mbarrier.arrive_drop", "mbarrier arrive_drop", None, A::ArriveAndDrop, {Address}, "9.7.13.15.14"},
  {"cp.async.mbarrier.arrive", "cp.async mbarrier arrive", None, A::ArriveAfterCopies, {Address}, "9.7.13.15.15"},
  {"mbarrier.test_wait", "mbarrier test_wait", None, A::TestPhase, {Address, Phase}, "9.7.13.15.16"},
  {"mbarrier.try_wait", "mbarrier try_wait", None, A::TestPhase, {Address, Phase}, "9.7.13.15.16"},
};

constexpr std::pair<Synthetic, Operation> Synthetics[] = {
  {Synthetic::SyncThreads, {"__syncthreads", "", BlockBarrier, A::SyncAtBarrier, {BarrierNumber}, "9.7.13.1"}},
  {Synthetic::BlockSync, {"bar.sync", "", BlockBarrier, A::SyncAtBarrier, {BarrierNumber}, "9.7.13.1"}},
  {Synthetic::BlockReduce, {"bar.red", "", BlockBarrier, A::ReduceAtBarrier, {BarrierNumber}, "9.7.13.1"}},
  {Synthetic::TileSync, {"thread_block_tile::sync", "", WholeTiles, A::Collect, {}, "", MeetsApart}},
  {Synthetic::BlockPrimitive, {"block primitive", "", DeclaredBlock}},
  {Synthetic::StatedShape, {"cuda_warp::block_shape", "", DeclaredBlock}},
  {Synthetic::SharedStore, {"shared store", "", OneValuePerSlot}},
  {Synthetic::Note, {}},
};

constexpr Operation Wrappers[] = {
  {"", "", OneWarp, A::Collect},
  {"", "", OneThread, A::Issue},
  {"", "", OncePerObject, A::TouchObject, {Address}},
  {"", "", WholeWarps, A::Collect},
  {"", "", WholeWarpgroups, A::Collect},
};
// clang-format on

static_assert(std::size(Instructions) + std::size(Synthetics) +
                  std::size(Wrappers) <=
              OperationSet().size());
} // namespace

/// The three tables in a row, numbered.
static ArrayRef<Operation> allOperations() {
  static const std::vector<Operation> All = [] {
    std::vector<Operation> Rows;
    append_range(Rows, Instructions);
    append_range(Rows, make_second_range(Synthetics));
    append_range(Rows, Wrappers);
    for (auto [Index, Row] : enumerate(Rows))
      Row.Index = Index;
    return Rows;
  }();
  return All;
}

std::optional<unsigned> Operation::positionOf(Operand Meaning) const {
  const auto *Found = find(Operands, Meaning);
  return Found == Operands.end()
             ? std::nullopt
             : std::optional<unsigned>(Found - Operands.begin());
}

ArrayRef<Operation> allInstructions() {
  return allOperations().take_front(std::size(Instructions));
}

const Operation *findInstruction(const Mnemonic &Name) {
  const Operation *Best = nullptr;
  unsigned MostWords = 0;
  for (const Operation &Row : allInstructions())
    if (unsigned Words = Name.match(Row.Spelling); Words > MostWords) {
      Best = &Row;
      MostWords = Words;
    }
  return Best && Best->Does != Action::None ? Best : nullptr;
}

const Operation &operationOf(Synthetic Which) {
  const auto *Row = find_if(
      Synthetics, [&](const auto &Entry) { return Entry.first == Which; });
  return allOperations()[std::size(Instructions) + (Row - Synthetics)];
}

Operation wrapperOperation(StringRef Name, Contract Rule) {
  Operation Named =
      *find_if(allOperations().take_back(std::size(Wrappers)),
               [&](const Operation &Row) { return Row.Rule == Rule; });
  Named.Name = Name;
  return Named;
}

OperationSet operationsWhere(bool (*Test)(Contract)) {
  OperationSet Set;
  for (const Operation &Row : allOperations())
    Set[Row.Index] = Test(Row.Rule);
  return Set;
}

} // namespace cuda_warp

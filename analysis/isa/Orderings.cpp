#include "analysis/isa/Orderings.h"

using namespace llvm;

namespace cuda_warp {

namespace {

using enum Ordering::Form;
constexpr uint8_t None = Ordering::None;

// clang-format off
constexpr Ordering Rows[] = {
  {"mbarrier init", InitMbarrier, 0, 1},
  {"mbarrier arrive", Arrive, 0, 1},
  {"mbarrier arrive expect_tx", Arrive, 0, None, 1},
  {"mbarrier arrive_drop", ArriveAndDrop, 0, 1},
  {"mbarrier arrive_drop expect_tx", ArriveAndDrop, 0, None, 1},
  {"mbarrier expect_tx", ExpectBytes, 0, None, 1},
  {"mbarrier complete_tx", CompleteBytes, 0, None, 1},
  {"mbarrier test_wait", TestPhase, 0},
  {"mbarrier try_wait", TestPhase, 0},
  {"cp.async mbarrier arrive", ArriveAfterCopies, 0},
  {"tcgen05.commit", Commit, 0, None, None, 1},
  {"cp.async.bulk mbarrier", BulkCopy, 3, None, 2, 4},
  {"cp.reduce.async.bulk mbarrier", BulkCopy, 3, None, 2},
  {"cp.async.bulk mbarrier tensor", TensorCopy, 2, None, None, 3},
  {"cp.async.bulk mbarrier tensor im2col", TensorCopy, 2, None, None, 4},
  {"st.async mbarrier", AsyncStore, 2},
  {"red.async mbarrier", AsyncStore, 2},
  {"clusterlaunchcontrol try_cancel", TryCancel, 1},
  {"bar sync", SyncAtBarrier, None, 1},
  {"bar red", ReduceAtBarrier, None, 1},
  {"bar arrive", ArriveAtBarrier, None, 1},
  {"bar cluster arrive", ArriveInCluster},
  {"bar cluster wait", WaitInCluster},
  {"bar warp sync", SyncWarp},
  // No warp's wgmma ends before all four have issued it.
  {"wgmma wait_group", SyncWarpgroup},
  {"setmaxnreg", SetRegisters, None, 0},
  {"tcgen05.alloc", Allocate, None, 1},
  {"tcgen05.dealloc", Free, None, 1},
  // Not PTX, but what cooperative groups do with an atomic counter.
  {"grid.arrive", ArriveInGrid},
  {"grid.wait", WaitInGrid},
};
// clang-format on

} // namespace

const Ordering *findOrdering(const Mnemonic &Name) {
  const Ordering *Best = nullptr;
  unsigned MostWords = 0;
  for (const Ordering &Row : Rows) {
    if (!Name.opcode().starts_with(Row.Spelling.take_front(2)))
      continue;
    if (unsigned Words = Name.match(Row.Spelling); Words > MostWords) {
      Best = &Row;
      MostWords = Words;
    }
  }
  return Best;
}

} // namespace cuda_warp

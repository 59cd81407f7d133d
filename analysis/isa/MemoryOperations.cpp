#include "analysis/isa/MemoryOperations.h"

using namespace llvm;

namespace cuda_warp {

using enum MemoryOperation;

// clang-format off
/// Those that signal an mbarrier are among the orderings.
static constexpr std::pair<StringLiteral, std::optional<MemoryOperation>> Rows[] = {
    {"ld",                              Load},
    {"st",                              Store},
    {"atom",                            Atomic},
    {"red",                             Atomic},
    {"st.async",                        {}},
    {"red.async",                       {}},
    {"ldmatrix",                        LoadMatrix},
    {"stmatrix",                        StoreMatrix},
    {"cp.async ca",                     Copy},
    {"cp.async cg",                     Copy},
    {"cp.async.commit_group",           CommitGroup},
    {"cp.async.wait_group",             WaitForGroups},
    {"cp.async.wait_all",               WaitForAll},
    {"cp.async.bulk bulk_group",        BulkStore},
    {"cp.reduce.async.bulk bulk_group", BulkStore},
    {"cp.async.bulk.commit_group",      CommitGroup},
    {"cp.async.bulk.wait_group",        WaitForGroups},
    {"wgmma.mma_async",                 Wgmma},
    {"wgmma.commit_group",              CommitGroup},
    {"wgmma.wait_group",                WaitForGroups},
    {"tcgen05.mma",                     TensorMma},
    {"tcgen05.ld",                      TensorLoad},
    {"tcgen05.st",                      TensorStore},
    {"tcgen05.wait",                    WaitForAll},
    {"tcgen05.alloc",                   Allocate},
    {"tcgen05.dealloc",                 Free},
    {"tcgen05.relinquish_alloc_permit", Relinquish},
    {"mbarrier.inval",                  Invalidate},
    {"tensormap.replace",               EditTensorMap},
    {"tensormap.cp_fenceproxy",         EditTensorMap},
    {"fence proxy",                     ProxyFence},
    {"griddepcontrol.wait",             AwaitEarlierKernel},
};
// clang-format on

std::optional<MemoryOperation> findMemoryOperation(const Mnemonic &Name) {
  std::optional<MemoryOperation> Best;
  unsigned MostWords = 0;
  for (auto [Spelling, Which] : Rows) {
    if (!Spelling.starts_with(Name.opcode()))
      continue;
    if (unsigned Words = Name.match(Spelling); Words > MostWords) {
      Best = Which;
      MostWords = Words;
    }
  }
  return Best;
}

} // namespace cuda_warp

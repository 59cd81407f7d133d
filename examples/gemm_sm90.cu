// A warp-specialised GEMM for Hopper: one warp loads with TMA, and two warpgroups multiply with
// wgmma. It is correct in a block of 288 threads of any shape. Try:
//
//     nvcc -DNDEBUG -gencode arch=compute_90a,code=sm_90a -Iinclude examples/gemm_sm90.cu -lcuda
//     ./a.out

#include "gemm_check.cuh"
#include "wgmma.cuh"
#include <cuda_warp/load.cuh>

using namespace cuda_warp;

enum role : unsigned { upper_half, lower_half, loader };
using roles = sized_groups<4, 4, 1>;
constexpr unsigned threads = roles::min_warps * warp_size;

struct shared_memory {
  pipeline_storage<operands, stages, by_copy<loader>, by_wgmma<upper_half, lower_half>,
                   cluster_blocks>
      ring;
  group_storage<roles> groups;
};

__global__ void __cluster_dims__(cluster_blocks, 1, 1) __launch_bounds__(threads, 1)
    gemm(const __grid_constant__ problem p) {
  extern __shared__ shared_memory shared[];
  const group team(shared->groups);
  pipeline ring(shared->ring, team);

  if (team.rank() != loader) {
    const int half = team.rank() * wgmma_m;
    accumulators sums{};
    for_each_tile(p, [&](int row, int column) {
      multiply(sums, ring.consumer_wait(), half, false);
      for (int k = tile_k; k < p.k; k += tile_k) {
        multiply(sums, ring.consumer_wait(), half, true);
        ring.consumer_release<1>(); // the stage before, while this one's multiplies run
      }
      ring.consumer_release();
      store(sums, p, row + half, column, team.thread_rank());
    });
  } else if (elect_one(team)) {
    for_each_tile(p, [&](int row, int column) {
      for (int k = 0; k < p.k; k += tile_k) {
        operands& stage = ring.producer_acquire();
        load(ring, stage.a, p.a, {k, row});
        load_multicast(ring, stage.b, p.b, {k, own_part_of_b(column)});
        ring.producer_commit();
      }
    });
  }
}

void launch(const problem& p, unsigned clusters, dim3 block) {
  constexpr size_t bytes = sizeof(shared_memory);
  must(cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  gemm<<<clusters * cluster_blocks, block, bytes>>>(p);
}

#ifndef GEMM_WITHOUT_MAIN
int main() {
  need_gpu(9, 0);
  const bool flat = check(dim3(threads));
  const bool rows = check(dim3(32, threads / 32));
  const bool split_warps = check(dim3(48, threads / 48));
  return flat && rows && split_warps ? EXIT_SUCCESS : EXIT_FAILURE;
}
#endif

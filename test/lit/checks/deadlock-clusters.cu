// Hangs that need several blocks, the host's descriptors or the toolkit's classes.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --order < %t
// CHECKED: gathers_from_all box_fits box_out_of_sight pair_signals_its_leader steals_work grid_meets
// CHECKED: barrier_in_rounds pipeline_of_two_roles stores_to_a_peer
// UNDECIDED: cluster_at_run_time never_launched
#include "pipeline.cuh"
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <vector>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__device__ uint64_t *gather(uint32_t blocks) {
  uint64_t *barrier = ready_barrier(blocks);
  meet_cluster();
  if (threadIdx.x == 0) arrive_in(0, barrier);
  return barrier;
}
__global__ void gathers_from_all() {
  uint64_t *barrier = gather(4);
  if (block_rank() == 0) await(barrier);
  meet_cluster();
}
__global__ void cluster_too_small() {
  uint64_t *barrier = gather(4);
  // CHECK: :[[@LINE+1]]:26: warning: warp 0 of block 0 waits forever for phase 0 of 'barrier', which has 2 of 4 arrivals
  if (block_rank() == 0) await(barrier);
  meet_cluster();
}
__global__ void cluster_at_run_time() { await(gather(4)); }
__global__ void never_launched() { await(gather(4)); }

__global__ void __cluster_dims__(2) stores_to_a_peer() {
  __shared__ uint32_t word;
  uint64_t *barrier = ready_barrier(1);
  meet_cluster();
  if (threadIdx.x == 0) {
    expect(barrier, 4);
    cg::cluster_group cluster = cg::this_cluster();
    ptx::st_async(cluster.map_shared_rank(&word, block_rank() ^ 1), 7u, cluster.map_shared_rank(barrier, block_rank() ^ 1));
  }
  await(barrier);
  meet_cluster();
}

__device__ uint64_t *load_box(const CUtensorMap *map) {
  __shared__ alignas(128) float box[8][32];
  uint64_t *barrier = ready_barrier(1);
  if (threadIdx.x == 0) {
    expect(barrier, sizeof box);
    const int corner[2] = {0, 0};
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, box, map, corner, barrier);
  }
  return barrier;
}
__global__ void box_fits(const __grid_constant__ CUtensorMap map) { await(load_box(&map)); }
__global__ void box_out_of_sight(const CUtensorMap *map) { await(load_box(map)); }
// CHECK: :[[@LINE+1]]:74: warning: {{.*}} 1 of 1 arrival, and 512 of the 1024 bytes that it expects
__global__ void box_too_small(const __grid_constant__ CUtensorMap map) { await(load_box(&map)); }

template <uint32_t Mask> __device__ void load_in_pair(const CUtensorMap *map, uint64_t *barrier) {
  __shared__ alignas(128) float box[8][32];
  meet_cluster();
  if (threadIdx.x == 0 && block_rank() == 0) expect(barrier, 2 * sizeof box);
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];"
                 ::"r"(shared_address(box)), "l"(map), "r"(shared_address(barrier) & Mask));
}
__global__ void __cluster_dims__(2) pair_signals_its_leader(const __grid_constant__ CUtensorMap map) {
  uint64_t *barrier = ready_barrier(1);
  load_in_pair<0xfeffffff>(&map, barrier);
  if (block_rank() == 0) await(barrier);
  meet_cluster();
}
__global__ void __cluster_dims__(2) peer_signals_itself(const __grid_constant__ CUtensorMap map) {
  uint64_t *barrier = ready_barrier(1);
  load_in_pair<0xffffffff>(&map, barrier);
  // CHECK: :[[@LINE+1]]:26: warning: {{.*}} 1024 of the 2048 bytes
  if (block_rank() == 0) await(barrier);
  meet_cluster();
}

__device__ void ask_for_work(uint4 *response, uint64_t *barrier) {
  __syncthreads();
  if (threadIdx.x != 0) return;
  expect(barrier, sizeof *response);
  ptx::clusterlaunchcontrol_try_cancel(response, barrier);
}
__global__ void steals_work() {
  __shared__ uint4 response;
  uint64_t *barrier = ready_barrier(1);
  for (int parity = 0;; parity ^= 1) {
    ask_for_work(&response, barrier);
    await(barrier, parity);
    if (!ptx::clusterlaunchcontrol_query_cancel_is_canceled(response)) return;
  }
}
__global__ void asks_only_twice() {
  __shared__ uint4 response;
  uint64_t *barrier = ready_barrier(1);
  for (int tile = 0;; ++tile) {
    if (tile < 2) ask_for_work(&response, barrier);
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} for phase 2 of 'barrier'
    await(barrier, tile % 2);
    if (!ptx::clusterlaunchcontrol_query_cancel_is_canceled(response)) return;
  }
}

__global__ void grid_meets() { cg::this_grid().sync(); }
__global__ void last_block_leaves_the_grid() {
  if (blockIdx.x == gridDim.x - 1) return;
  // CHECK: :[[@LINE+1]]:19: warning: warp 0 of block 0 waits forever at the grid's barrier
  cg::this_grid().sync();
}

using Barrier = cuda::barrier<cuda::thread_scope_block>;
__global__ void barrier_in_rounds(const int *in) {
  __shared__ Barrier barrier;
  __shared__ alignas(16) int tile[64];
  if (threadIdx.x == 0) init(&barrier, 64);
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    cuda::memcpy_async(cg::this_thread_block(), tile, in, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
  }
}
__global__ void warp_skips_a_round() {
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, 64);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: warp 0 waits forever for phase 2 of 'barrier', which has 32 of 64 arrivals
  for (int round = threadIdx.x / 32; round < 3; ++round) barrier.arrive_and_wait();
}

__global__ void pipeline_of_two_roles(int tiles) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto ring = cuda::make_pipeline(cg::this_thread_block(), &state, 32);
  for (int tile = 0; tile < tiles; ++tile)
    if (threadIdx.x < 32) ring.producer_acquire(), ring.producer_commit();
    else ring.consumer_wait(), ring.consumer_release();
}
__global__ void pipeline_never_released(int tiles) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto ring = cuda::make_pipeline(cg::this_thread_block(), &state, 32);
  for (int tile = 0; tile < tiles; ++tile)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: warp 0 waits forever for phase 0 of 'state{{.*}}', which has 0 of 32 arrivals
    if (threadIdx.x < 32) ring.producer_acquire(), ring.producer_commit();
    else ring.consumer_wait();
}

static void launch_clusters(void (*kernel)(), unsigned blocks) {
  cudaLaunchAttribute shape{cudaLaunchAttributeClusterDimension};
  shape.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{dim3(8), dim3(32), 0, nullptr, &shape, 1};
  cudaLaunchKernelEx(&config, kernel);
}
static CUtensorMap map_of(float *matrix, uint32_t rows) {
  CUtensorMap map;
  const uint64_t size[] = {1024, 1024}, stride[] = {4096};
  const uint32_t box[] = {32, rows}, step[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, matrix, size, stride, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}
extern unsigned configured_blocks;

void launch(float *matrix, const CUtensorMap *on_device, const int *in, int tiles) {
  launch_clusters(gathers_from_all, 4);
  launch_clusters(cluster_too_small, 2);
  launch_clusters(cluster_at_run_time, configured_blocks);
  stores_to_a_peer<<<2, 32>>>();
  std::vector<CUtensorMap> maps;
  for (uint32_t rows : {8, 4}) maps.push_back(map_of(matrix, rows));
  box_fits<<<1, 32>>>(maps[0]);
  box_out_of_sight<<<1, 32>>>(on_device);
  box_too_small<<<1, 32>>>(maps[1]);
  pair_signals_its_leader<<<2, 32>>>(maps[0]);
  peer_signals_itself<<<2, 32>>>(maps[0]);
  steals_work<<<8, 64>>>();
  asks_only_twice<<<8, 64>>>();
  cudaLaunchCooperativeKernel(grid_meets, 8, 64, nullptr);
  cudaLaunchCooperativeKernel(last_block_leaves_the_grid, 8, 64, nullptr);
  barrier_in_rounds<<<1, 64>>>(in);
  warp_skips_a_round<<<1, 64>>>();
  pipeline_of_two_roles<<<1, 64>>>(tiles);
  pipeline_never_released<<<1, 64>>>(tiles);
}

// The kernel of examples/gemm_sm90.cu without the library, as the baseline for its cost. It has the same
// tiles, multiplies and stores, and takes every short cut that a flat block and a known ring allow.

#ifndef CUDA_WARP_TEST_GEMM_BY_HAND_CUH
#define CUDA_WARP_TEST_GEMM_BY_HAND_CUH

#include "../../examples/wgmma.cuh"
#include <cuda/ptx>

namespace by_hand
{
namespace ptx = cuda::ptx;

constexpr unsigned consumer_warps = 8;
constexpr unsigned threads        = (consumer_warps + 1) * 32;

struct shared_memory
{
  operands tiles[stages];
  uint64_t full[stages], empty[stages];
};

__device__ inline void wait(uint64_t* barrier, unsigned parity)
{
  while (!ptx::mbarrier_try_wait_parity(barrier, parity))
  {
  }
}

// One lane for each block, with no fence and at block scope.
__device__ inline void release(uint64_t* empty)
{
  if (const unsigned block = threadIdx.x % 32; block < cluster_blocks)
  {
    asm volatile("{ .reg .b32 peer; mapa.shared::cluster.u32 peer, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [peer]; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(empty))), "r"(block)
                 : "memory");
  }
}

__device__ inline void consume(shared_memory& shared, const problem& p)
{
  const int half = threadIdx.x / 128 * wgmma_m;
  unsigned step  = 0;
  accumulators sums{};
  const auto multiply_next = [&](bool adds) {
    wait(&shared.full[step % stages], step / stages % 2);
    multiply(sums, shared.tiles[step++ % stages], half, adds);
  };
  for_each_tile(p, [&](int row, int column) {
    multiply_next(false);
    for (int k = tile_k; k < p.k; k += tile_k)
    {
      multiply_next(true);
      asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
      release(&shared.empty[(step - 2) % stages]);
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    release(&shared.empty[(step - 1) % stages]);
    store(sums, p, row + half, column, threadIdx.x % 128);
  });
}

__device__ inline void produce(shared_memory& shared, const problem& p)
{
  constexpr uint16_t every_block = (1 << cluster_blocks) - 1;
  unsigned step                  = 0;
  for_each_tile(p, [&](int row, int column) {
    for (int k = 0; k < p.k; k += tile_k, ++step)
    {
      operands& stage = shared.tiles[step % stages];
      uint64_t* full  = &shared.full[step % stages];
      wait(&shared.empty[step % stages], (step / stages + 1) % 2);
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, full, sizeof stage);
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, stage.a, &p.a, {k, row}, full);
      ptx::cp_async_bulk_tensor(ptx::space_cluster,
                                ptx::space_global,
                                stage.b[blockIdx.x % cluster_blocks],
                                &p.b,
                                {k, own_part_of_b(column)},
                                full,
                                every_block);
    }
  });
}

static __global__ void __cluster_dims__(cluster_blocks, 1, 1) __launch_bounds__(threads, 1)
    gemm(const __grid_constant__ problem p)
{
  extern __shared__ shared_memory memory[];
  if (threadIdx.x < stages)
  {
    ptx::mbarrier_init(&memory->full[threadIdx.x], 1);
    ptx::mbarrier_init(&memory->empty[threadIdx.x], consumer_warps * cluster_blocks);
    ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
  }
  ptx::barrier_cluster_arrive(ptx::sem_relaxed);
  ptx::barrier_cluster_wait();

  if (threadIdx.x < consumer_warps * 32)
  {
    consume(*memory, p);
  }
  else if (threadIdx.x == consumer_warps * 32)
  {
    produce(*memory, p);
  }
  ptx::barrier_cluster_arrive(ptx::sem_relaxed);
  ptx::barrier_cluster_wait();
}
} // namespace by_hand

#endif // CUDA_WARP_TEST_GEMM_BY_HAND_CUH

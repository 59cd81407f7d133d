// A warp-specialised GEMM for Blackwell: one warp loads with TMA, one multiplies with tcgen05, and
// four write one tile out of tensor memory while the next is multiplied. The block has 192 threads,
// in any shape. It has been compiled and linted, but has not run on hardware. Try:
//
//     nvcc -DNDEBUG -gencode arch=compute_100a,code=sm_100a -Iinclude examples/gemm_sm100.cu -lcuda
//     ./a.out

#include "gemm_check.cuh"
#include <cuda_warp/load.cuh>
#include <cuda_warp/tmem.cuh>

using namespace cuda_warp;
namespace ptx = cuda::ptx;

enum role : unsigned { loader, multiplier, writer };
using roles = sized_groups<1, 1, 4>;
constexpr unsigned threads = roles::min_warps * warp_size;
constexpr unsigned tiles_in_flight = 2;

struct shared_memory {
  pipeline_storage<operands, stages, by_copy<loader>, by_tcgen05<multiplier>, cluster_blocks>
      inputs;
  // Each stage holds the address of a tile's sums in tensor memory.
  pipeline_storage<uint32_t, tiles_in_flight, by_tcgen05<multiplier>, by_tmem_threads<writer>>
      outputs;
  group_storage<roles> groups;
  tmem_slot slot;
};

// Starts the multiplies of one stage. Both descriptors are those of PTX ISA 9.1, 9.7.16.4.
__device__ void multiply(uint32_t sums, const operands& stage, bool adds) {
  constexpr uint32_t f32_from_bf16 = 1 << 4 | 1 << 7 | 1 << 10;
  constexpr uint32_t instruction = f32_from_bf16 | tile_n / 8 << 17 | tile_m / 16 << 24;
  constexpr uint64_t fixed_bits = uint64_t{1} << 46;
#pragma unroll
  for (int k = 0; k < tile_k; k += mma_k)
    ptx::tcgen05_mma(ptx::kind_f16, ptx::cta_group_1, sums,
                     matrix_descriptor(stage.a[0], k) | fixed_bits,
                     matrix_descriptor(stage.b[0][0], k) | fixed_bits, instruction, adds || k > 0);
}

// Writes a tile to C at (row, column). Each thread has the row of its lane in tensor memory.
__device__ void store(uint32_t sums, const problem& p, int row, int column) {
  row += tmem_first_lane() + lane_id();
  for (int x = 0; x < tile_n; x += 8) {
    uint32_t values[8];
    ptx::tcgen05_ld_32x32b(values, tmem_warp_address(sums + x));
    ptx::tcgen05_wait_ld();
    uint32_t pairs[4];
    for (size_t pair = 0; pair < 4; ++pair)
      pairs[pair] = pack(__uint_as_float(values[2 * pair]), __uint_as_float(values[2 * pair + 1]));
    write(pairs, p, row, column + x);
  }
}

__global__ void __cluster_dims__(cluster_blocks, 1, 1) __launch_bounds__(threads, 1)
    gemm(const __grid_constant__ problem p) {
  extern __shared__ shared_memory shared[];
  const group team(shared->groups);
  pipeline inputs(shared->inputs, team);
  pipeline outputs(shared->outputs, team);

  if (team.rank() == writer) {
    for_each_tile(p, [&](int row, int column) {
      store(outputs.consumer_wait(), p, row, column);
      outputs.consumer_release();
    });
  } else if (team.rank() == multiplier) {
    auto memory =
        tmem_guard<tiles_in_flight * tile_n>(shared->slot).owned_by(team).alloc().release_permit();
    if (elect_one(team)) {
      for_each_tile(p, [&](int, int) {
        uint32_t& sums = outputs.producer_acquire();
        sums = memory.address() + outputs.index_of(sums) * tile_n;
        for (int k = 0; k < p.k; k += tile_k) {
          multiply(sums, inputs.consumer_wait(), k > 0);
          inputs.consumer_release();
        }
        outputs.producer_commit();
      });
      outputs.producer_drain(); // the writers are done with the memory
    }
    cuda::std::move(memory).dealloc();
  } else if (elect_one(team)) {
    for_each_tile(p, [&](int row, int column) {
      for (int k = 0; k < p.k; k += tile_k) {
        operands& stage = inputs.producer_acquire();
        load(inputs, stage.a, p.a, {k, row});
        load_multicast(inputs, stage.b, p.b, {k, own_part_of_b(column)});
        inputs.producer_commit();
      }
    });
  }
}

void launch(const problem& p, unsigned clusters, dim3 block) {
  constexpr size_t bytes = sizeof(shared_memory);
  must(cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  gemm<<<clusters * cluster_blocks, block, bytes>>>(p);
}

int main() {
  need_gpu(10, 0);
  const bool flat = check(dim3(threads));
  const bool rows = check(dim3(32, threads / 32));
  const bool split_warps = check(dim3(48, threads / 48));
  return flat && rows && split_warps ? EXIT_SUCCESS : EXIT_FAILURE;
}

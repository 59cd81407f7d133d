// What the two GEMMs share: the problem, its tiles, and their way into shared memory.
//
// C = A B^T, with A (m x k), B (n x k) and C (m x n) row-major in bf16, summed in fp32. A block
// computes 128 x 256 tiles of C. The two blocks of a cluster take tiles that lie one above the
// other, so each loads half of their B and multicasts it.

#ifndef CUDA_WARP_EXAMPLES_GEMM_CUH
#define CUDA_WARP_EXAMPLES_GEMM_CUH

#include <cuda/cmath>
#include <cuda_bf16.h>
#include <cuda_warp/tensor_map.cuh>

using bf16 = __nv_bfloat16;

constexpr int tile_m = 128, tile_n = 256, tile_k = 64;
constexpr int mma_k = 16; // the depth of one instruction
constexpr int stages = 4;
constexpr int cluster_blocks = 2;

// One stage. A row is 128 bytes, and the swizzle repeats after 8 rows.
struct alignas(1024) operands {
  bf16 a[tile_m][tile_k];
  bf16 b[cluster_blocks][tile_n / cluster_blocks][tile_k];
};

// Any m, with n and k multiples of 8.
struct problem {
  cuda_warp::tensor_map<bf16[tile_m][tile_k]> a;
  cuda_warp::tensor_map<bf16[tile_n / cluster_blocks][tile_k]> b;
  bf16* c;
  int m, n, k;
};

// Calls visit(row, column) with the corner of each tile of this block. Both blocks of a cluster
// make the same number of calls, even where the second tile lies below the matrix.
template <class Visit> __device__ void for_each_tile(const problem& p, Visit visit) {
  const int down = cuda::ceil_div(p.m, tile_m * cluster_blocks) * cluster_blocks;
  const int tiles = down * cuda::ceil_div(p.n, tile_n);
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x)
    visit(tile % down * tile_m, tile / down * tile_n);
}

// The first row of the part of B that this block loads for the tiles at `column`.
__device__ inline int own_part_of_b(int column) {
  return column + blockIdx.x % cluster_blocks * (tile_n / cluster_blocks);
}

// The fields that the matrix descriptors of wgmma and tcgen05 have in common, for a K-major
// operand with the 128-byte swizzle, from depth `k` on (PTX ISA 9.1, 9.7.15.5.1.2 and 9.7.16.4.1).
__device__ inline uint64_t matrix_descriptor(const bf16* first_row, int k) {
  constexpr uint64_t leading_offset = 1, eight_rows = sizeof(bf16) * tile_k * 8 / 16, swizzle = 1;
  const uint64_t start = (__cvta_generic_to_shared(first_row) & 0x3ffff) / 16;
  return (start | leading_offset << 16 | eight_rows << 32 | swizzle << 62) + k * sizeof(bf16) / 16;
}

// Rounds two sums to bf16.
__device__ inline uint32_t pack(float first, float second) {
  const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);
  return pair.x | uint32_t{pair.y} << 16;
}

// Writes eight values to C at (row, column), unless that lies outside it.
__device__ inline void write(const uint32_t (&pairs)[4], const problem& p, int row, int column) {
  if (row < p.m && column < p.n)
    *reinterpret_cast<uint4*>(p.c + size_t(row) * p.n + column) = {pairs[0], pairs[1], pairs[2],
                                                                   pairs[3]};
}

#endif // CUDA_WARP_EXAMPLES_GEMM_CUH

// The wgmma instructions of gemm_sm90.cu, for which cuda::ptx has no wrappers.

#ifndef CUDA_WARP_EXAMPLES_WGMMA_CUH
#define CUDA_WARP_EXAMPLES_WGMMA_CUH

#include "gemm.cuh"

constexpr int wgmma_m = 64;

// One thread's share of a warpgroup's 64 x 256 sums.
using accumulators = float[wgmma_m * tile_n / 128];

#define SUMS_4(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16((i) + 16), SUMS_16((i) + 32), SUMS_16((i) + 48)

// Starts d = a b^T, or d += a b^T.
__device__ inline void wgmma(accumulators& d, uint64_t a, uint64_t b, bool adds) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.u32 adds, %130, 0; "
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
      "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
      "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
      "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, "
      "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, "
      "%127}, "
      "%128, %129, adds, 1, 1, 0, 0; }"
      : SUMS_64(0), SUMS_64(64)
      : "l"(a), "l"(b), "r"(unsigned{adds})
      : "memory");
}

// Keeps the compiler from reading the sums before the wait that precedes this call.
__device__ inline void pin(accumulators& d) {
  asm volatile("" : SUMS_64(0), SUMS_64(64)::"memory");
}

#undef SUMS_4
#undef SUMS_16
#undef SUMS_64

// Starts the multiplies of one stage for rows `row` to `row + 63`, as one commit group.
__device__ inline void multiply(accumulators& d, const operands& stage, int row, bool adds) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < tile_k; k += mma_k)
    wgmma(d, matrix_descriptor(stage.a[row], k), matrix_descriptor(stage.b[0][0], k),
          adds || k > 0);
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Treats the words of four neighbouring lanes as a 4 x 4 matrix.
__device__ inline void transpose(uint32_t (&words)[4], int lane) {
#pragma unroll
  for (int step = 1; step <= 2; ++step) {
#pragma unroll
    for (int low = 0; low < 4; ++low) {
      if (low & step)
        continue;
      const bool upper = lane & step;
      const uint32_t left = words[low], right = words[low + step];
      const uint32_t other = __shfl_xor_sync(~0u, upper ? left : right, step);
      words[low] = upper ? other : left;
      words[low + step] = upper ? right : other;
    }
  }
}

// Writes a warpgroup's sums to C at (row, column); `thread` is the caller's rank in the warpgroup.
// Of every 8 columns, a thread holds a pair in one row and a pair 8 rows below. Four lanes swap
// pairs so that each can write 16 bytes.
__device__ inline void store(accumulators& d, const problem& p, int row, int column,
                             unsigned thread) {
  pin(d);
  row += thread / 32 * 16 + thread % 32 / 4;
  column += thread % 4 * 8;
#pragma unroll
  for (int piece = 0; piece < tile_n / 16; ++piece) {
    const int below = piece % 2, across = piece / 2;
    uint32_t pairs[4];
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
      const int first = across * 16 + pair * 4 + below * 2;
      pairs[pair] = pack(d[first], d[first + 1]);
    }
    transpose(pairs, thread);
    write(pairs, p, row + below * 8, column + across * 32);
  }
}

#endif // CUDA_WARP_EXAMPLES_WGMMA_CUH

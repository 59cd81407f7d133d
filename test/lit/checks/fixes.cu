// Each fix is applied, compiled by nvcc and linted again: once with the helpers'
// header in reach, and once without.
// RUN: grep -v '^ *//' %s > %t.helpers.cu
// RUN: %{tidy-who} --fix %t.helpers.cu -- %{cuda} %{sm100} -I%{root}/include
// RUN: FileCheck %s --check-prefixes=BOTH,HELPERS < %t.helpers.cu
// RUN: %{tidy-who} %t.helpers.cu -- %{cuda} %{sm100} -I%{root}/include | count 0
// RUN: nvcc -arch=sm_100a -ptx -Werror=all-warnings -I%S/../Inputs -I%{root}/include %t.helpers.cu -o %t.ptx
// RUN: grep -v '^ *//' %s > %t.plain.cu
// RUN: %{tidy-who} --fix %t.plain.cu -- %{cuda} %{sm100}
// RUN: FileCheck %s --check-prefixes=BOTH,PLAIN --implicit-check-not=cuda_warp < %t.plain.cu
// RUN: %{tidy-who} %t.plain.cu -- %{cuda} %{sm100} | count 0
// RUN: nvcc -arch=sm_100a -ptx -Werror=all-warnings -I%S/../Inputs %t.plain.cu -o %t.ptx
#include "indices.cuh"
#include "instructions.cuh"
// HELPERS: #include <cuda_warp/linear.cuh>
// HELPERS-NOT: #include

// HELPERS: if (cuda_warp::warp_id() == 0) allocate
// PLAIN: if ([[ID:\(threadIdx.x \+ blockDim.x \* \(threadIdx.y \+ blockDim.y \* threadIdx.z\)\)]] / 32 == 0) allocate
__global__ void guard(int *) { if (threadIdx.x / 32 == 0) allocate(); }

// HELPERS: if (cuda_warp::thread_id() / 64 == 1 && cuda_warp::thread_id() % 64 < 32)
__global__ void other_formula(int *) { if (threadIdx.x / 64 == 1 && threadIdx.x % 64 < 32) allocate(); }

// HELPERS: if (!cuda_warp::warp_id()) allocate
// PLAIN: if (!([[ID]] / 32)) allocate
__global__ void shared_helper(int *) { if (!x_warp()) allocate(); }

// HELPERS: if (!(cuda_warp::thread_id() == 0)) return
// PLAIN: if (!([[ID]] == 0)) return
__global__ void boolean_helper(int *) { __shared__ uint64_t barrier; if (!x_leader()) return; initialize(&barrier); }

__global__ void variable_of_guards(int *) {
  // HELPERS: const int warp = cuda_warp::warp_id();
  // PLAIN: const int warp = [[ID]] / 32;
  const int warp = threadIdx.x / 32;
  // BOTH-NEXT: if (warp == 0) allocate
  if (warp == 0) allocate();
  __syncthreads();
  // BOTH: if (warp == 3) release
  if (warp == 3) release();
}

__global__ void variable_that_indexes(int *out) {
  // BOTH: const int warp = threadIdx.x / 32;
  const int warp = threadIdx.x / 32;
  out[warp] = 1;
  // HELPERS: if (static_cast<int>(cuda_warp::warp_id()) - 1 < 0) allocate
  if (warp - 1 < 0) allocate();
}

__global__ void stored_test(int *) {
  __shared__ uint64_t barrier;
  // HELPERS: bool leads = cuda_warp::warp_id() == 0 && cuda_warp::lane_id() == 0;
  bool leads = threadIdx.x / 32 == 0 && threadIdx.x % 32 == 0;
  if (leads) initialize(&barrier);
}

// BOTH: if (leads) initialize
__device__ void set_up(bool leads, uint64_t *barrier) { if (leads) initialize(barrier); }
// HELPERS: set_up(cuda_warp::thread_id() == 0, &barrier)
__global__ void argument(int *) { __shared__ uint64_t barrier; set_up(threadIdx.x == 0, &barrier); }

// BOTH: #define WARP (threadIdx.x / 32)
#define WARP (threadIdx.x / 32)
#define WHEN(condition) if (condition)
// HELPERS: if (cuda_warp::warp_id() == 0) allocate
__global__ void macro(int *) { if (WARP == 0) allocate(); }
// HELPERS: WHEN(cuda_warp::thread_id() < 32) allocate
__global__ void macro_argument(int *) { WHEN(threadIdx.x < 32) allocate(); }

// HELPERS: if (cuda_warp::warp_id() == Warp) allocate
template <int Warp> __global__ void instantiated(int *) { if (threadIdx.x / 32 == Warp) allocate(); }

// HELPERS: is_warp(unsigned warp) { return cuda_warp::warp_id() == warp; }
__device__ bool is_warp(unsigned warp) { return threadIdx.x / 32 == warp; }
__global__ void own_helper(int *) { if (is_warp(2)) allocate(); }

__global__ void slot(int *out) {
  __shared__ int partial[4];
  int sum = __reduce_add_sync(~0u, out[linear_thread()]);
  // HELPERS: if (cuda_warp::lane_id() == 0) partial[cuda_warp::warp_id()] = sum;
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  *out = partial[0] + partial[1] + partial[2] + partial[3];
}

__global__ void slot_in_whole_rows(int *out) {
  __shared__ int partial[4];
  int sum = __reduce_add_sync(~0u, out[blockIdx.x * 128 + threadIdx.y * 32 + threadIdx.x]);
  // HELPERS: if (threadIdx.x % 32 == 0) partial[cuda_warp::warp_id()] = sum;
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  *out = partial[3];
}

// HELPERS: __shfl_sync(~0u, out[linear_thread()], cuda_warp::lane_id() ^ 1)
__global__ void source_lane(int *out) { *out = __shfl_sync(~0u, out[linear_thread()], threadIdx.x % 32 ^ 1); }

void launch(int *out) {
  for (auto kernel : {guard, other_formula, shared_helper, boolean_helper, variable_of_guards, variable_that_indexes,
                      stored_test, argument, macro, macro_argument, instantiated<0>, instantiated<2>, own_helper, slot, source_lane})
    kernel<<<1, dim3(16, 8)>>>(out);
  guard<<<1, 128>>>(out);
  slot_in_whole_rows<<<1, dim3(32, 4)>>>(out);
}

// Uses before an object is ready or after it is gone. Each function is right with `true`, and faulty with `false`.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --races < %t
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s
// CHECKED: initialised_right initialised_again_right published_right own_lanes_right freed_in_use_right
// CHECKED: freed_whole_right leak_right columns_right store_at_exit_right peer_runs_right peer_stays_right
// CHECKED: unwritten_right bulk_size_right never_cleared_right
#include "asynchronous.cuh"

template <bool Right> __device__ void initialised(float *, int) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 128);
  if (Right) __syncthreads();
  // CHECK: :[[@LINE+1]]:3: warning: thread {{[0-9]+}} uses 'barrier' before its initialisation by thread 0 is visible; {{.*}} [cuda-warp-lifetime]
  arrive(&barrier);
}

template <bool Right> __device__ void initialised_again(float *, int) {
  uint64_t *barrier = ready_barrier(128);
  arrive(barrier);
  if (Right) __syncthreads();
  // CHECK: :[[@LINE+1]]:25: warning: thread 0 initialises 'barrier' while thread {{[0-9]+}} may still use it
  if (threadIdx.x == 0) initialize(barrier, 64);
}

__device__ uint32_t own_lane() { return threadIdx.x / 32 * 32 << 16; }
__device__ uint32_t ready_columns(uint32_t columns = 32) {
  __shared__ uint32_t base;
  if (threadIdx.x < 32) allocate_columns(&base, columns);
  __syncthreads();
  return base;
}

template <bool Right> __device__ void published(float *data, int) {
  __shared__ uint32_t base;
  if (threadIdx.x < 32) allocate_columns(&base);
  if (Right) __syncthreads();
  // CHECK: :[[@LINE+1]]:35: warning: thread {{[0-9]+}} reads 'base' before tcgen05.alloc has published it
  data[threadIdx.x] = load_column(base + own_lane());
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base);
}

template <bool Right> __device__ void own_lanes(float *data, int) {
  uint32_t base = ready_columns();
  // CHECK: :[[@LINE+1]]:23: warning: warp 0 addresses lane 32 of tensor memory, but can only reach lanes 0-31
  data[threadIdx.x] = load_column(base + (Right ? own_lane() : own_lane() ^ 32 << 16));
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base);
}

template <bool Right> __device__ void freed_in_use(float *data, int) {
  uint32_t base = ready_columns();
  data[threadIdx.x] = load_column(base + own_lane());
  if (Right) __syncthreads();
  // CHECK: warning: {{.*}}column 0 of tensor memory{{.*}} [cuda-warp-lifetime]
  if (threadIdx.x < 32) free_columns(base);
}

template <bool Right> __device__ void freed_whole(float *, int) {
  uint32_t base = ready_columns(64);
  // CHECK: :[[@LINE+1]]:25: warning: 32 columns of tensor memory are freed, but 64 were allocated
  if (threadIdx.x < 32) free_columns(base, Right ? 64 : 32);
}

template <bool Right> __device__ void leak(float *, int tiles) {
  __shared__ uint32_t base;
  if (Right && blockIdx.x >= tiles) return;
  // CHECK: :[[@LINE+1]]:25: warning: the block exits without freeing these 32 columns of tensor memory
  if (threadIdx.x < 32) allocate_columns(&base);
  __syncthreads();
  if (blockIdx.x >= tiles) return;
  if (threadIdx.x < 32) free_columns(base);
}

template <bool Right> __device__ void columns(float *, int) {
  __shared__ uint32_t base;
  // CHECK: :[[@LINE+1]]:25: warning: 96 columns of tensor memory are not a power of two from 32 to 512
  if (threadIdx.x < 32) allocate_columns(&base, Right ? 128 : 96);
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base, Right ? 128 : 96);
}

__device__ float *ready_staging() {
  __shared__ alignas(16) float staging[128];
  staging[threadIdx.x] = threadIdx.x;
  fence_proxy();
  __syncthreads();
  return staging;
}
template <bool Right> __device__ void store_at_exit(float *data, int) {
  float *staging = ready_staging();
  // CHECK: :[[@LINE+1]]:25: warning: the block may exit while the bulk store of thread 0 can still read 'staging[0]'
  if (threadIdx.x == 0) bulk_store(data, staging);
  if (Right) await_stores();
}

template <bool Right> __device__ void bulk_size(float *data, int) {
  float *staging = ready_staging();
  // CHECK: :[[@LINE+1]]:25: warning: a size or an offset in shared memory of 24 bytes must be a multiple of 16 here
  if (threadIdx.x == 0) bulk_store(data, staging, Right ? 32 : 24);
  await_stores();
}

__device__ void store_in_peer(uint32_t *slot) {
  asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1; st.shared::cluster.u32 [far], %1; }"
               ::"r"(shared_address(slot)), "r"(block_rank() ^ 1));
}
template <bool Right> __device__ void peer_runs(float *, int) {
  __shared__ uint32_t slot;
  if (Right) meet_cluster();
  // CHECK: warning: thread 0 of block 0 writes 'slot' in block 1, which may not have started
  if (threadIdx.x == 0) store_in_peer(&slot);
  meet_cluster();
}
template <bool Right> __device__ void peer_stays(float *, int) {
  uint64_t *barrier = ready_barrier(1);
  meet_cluster();
  // CHECK: warning: block 0 may exit while thread 0 of block 1 can still use 'barrier' in block 0
  if (threadIdx.x == 0) arrive_in(block_rank() ^ 1, barrier);
  if (Right) await(barrier);
}

template <bool Right> __device__ void unwritten(float *data, int) {
  __shared__ float sums[32];
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = data[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:59: warning: thread 4 reads 'sums[4]', which nothing has written
  if (threadIdx.x < (Right ? 4 : 32)) data[threadIdx.x] = sums[threadIdx.x];
}

template <bool Right> __device__ void never_cleared(float *data, int) {
  __shared__ float sums[128];
  if (Right) sums[threadIdx.x] = 0;
  // CHECK: :[[@LINE+1]]:3: warning: thread 0 reads 'sums[0]', which nothing has written
  sums[threadIdx.x] += data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = sums[127 - threadIdx.x];
}

#define BOTH(name, ...)                                                                       \
  __global__ __VA_ARGS__ void name##_right(float *data, int n) { name<true>(data, n); }       \
  __global__ __VA_ARGS__ void name##_faulty(float *data, int n) { name<false>(data, n); }     \
  void launch_##name(float *data, int n) { name##_right<<<8, 128>>>(data, n), name##_faulty<<<8, 128>>>(data, n); }
BOTH(initialised)
BOTH(initialised_again)
BOTH(published)
BOTH(own_lanes)
BOTH(freed_in_use)
BOTH(freed_whole)
BOTH(leak)
BOTH(columns)
BOTH(store_at_exit)
BOTH(bulk_size)
BOTH(peer_runs, __cluster_dims__(2))
BOTH(peer_stays, __cluster_dims__(2))
BOTH(unwritten)
BOTH(never_cleared)

// Races with copies and multiplies. Each function is right with `true`, and faulty with `false`.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --races < %t
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s
// CHECKED: copy_groups_right early_release_right store_source_right proxy_fence_right operands_right
// CHECKED: accumulator_right tensor_result_right
#include "asynchronous.cuh"

template <bool Right> __device__ void copy_groups(float *data) {
  __shared__ float stages[2][128];
  copy(&stages[0][threadIdx.x], data + threadIdx.x);
  copy(&stages[1][threadIdx.x], data + 128 + threadIdx.x);
  await_copies<Right ? 0 : 1>();
  __syncthreads();
  // CHECK: :[[@LINE+1]]:54: warning: thread 0 reads 'stages[1][127]' while the cp.async of thread 127 may still write it
  data[threadIdx.x] = stages[0][127 - threadIdx.x] + stages[1][127 - threadIdx.x];
}

template <bool Right> __device__ void early_release(float *data) {
  __shared__ alignas(16) float stage[4];
  uint64_t *full = ready_barrier<0>(1), *empty = ready_barrier<1>(32);
  for (int trip = 0; trip < 4; ++trip)
    if (threadIdx.x == 32) {
      await(empty, trip % 2 ^ 1);
      expect(full, 16);
      // CHECK: warning: {{.*}}'stage[{{.}}]' while {{.*}} [cuda-warp-race]
      bulk_copy(stage, data + 4 * trip, full);
    } else if (threadIdx.x < 32) {
      await(full, trip % 2);
      if (!Right) arrive(empty);
      data[128 + threadIdx.x] += stage[threadIdx.x % 4];
      if (Right) arrive(empty);
    }
}

template <bool Right> __device__ void store_source(float *data) {
  __shared__ alignas(16) float staging[128];
  for (int trip = 0; trip < 2; ++trip) {
    // CHECK: :[[@LINE+1]]:5: warning: thread 0 writes 'staging[0]' while the bulk store of thread 0 may still read it
    staging[threadIdx.x] = trip;
    fence_proxy();
    __syncthreads();
    if (threadIdx.x == 0) bulk_store(data + 64 * trip, staging);
    if (Right || trip) await_stores();
    __syncthreads();
  }
}

template <bool Right> __device__ void proxy_fence(float *data) {
  __shared__ alignas(16) float staging[128];
  staging[threadIdx.x] = threadIdx.x;
  if (Right) fence_proxy();
  __syncthreads();
  // CHECK: :[[@LINE+1]]:25: warning: the bulk store of thread 0 reads 'staging[0]', which thread 0 wrote, with no fence.proxy.async between
  if (threadIdx.x == 0) bulk_store(data, staging);
  await_stores();
}

struct alignas(128) Operands {
  float a[1024], b[128];
  __device__ void fill(const float *data) {
    for (int i = threadIdx.x; i < 1024; i += 128) a[i] = data[i];
    b[threadIdx.x] = data[threadIdx.x];
    fence_proxy();
    __syncthreads();
  }
};
template <bool Right> __device__ void operands(float *data) {
  __shared__ Operands tiles;
  float sum[4] = {};
  tiles.fill(data);
  multiply(sum, tiles.a, tiles.b);
  await_multiplies<Right ? 0 : 1>();
  __syncthreads();
  // CHECK: :[[@LINE+1]]:3: warning: thread 0 writes 'tiles.b[0]' while the wgmma of thread 0 may still read it
  tiles.b[threadIdx.x] = 0;
  await_multiplies<0>();
  data[threadIdx.x] = sum[0];
}

template <bool Right> __device__ void accumulator(float *data) {
  __shared__ Operands tiles;
  float sum[4] = {};
  tiles.fill(data);
  multiply(sum, tiles.a, tiles.b);
  if (Right) await_multiplies<0>();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 0 uses an accumulator that a wgmma may still write
  data[threadIdx.x] = sum[0];
}

template <bool Right> __device__ void tensor_result(float *data) {
  __shared__ Operands tiles;
  __shared__ uint32_t base;
  if (threadIdx.x < 32) allocate_columns(&base);
  uint64_t *done = ready_barrier(1);
  tiles.fill(data);
  if (threadIdx.x == 0) {
    multiply_into(base, tiles.a, tiles.b);
    commit(done);
  }
  if (Right) await(done);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:23: warning: {{.*}} reads column 0 of tensor memory while the tensor-core operation of thread 0 may still write it
  data[threadIdx.x] = load_column(base + (threadIdx.x / 32 * 32 << 16));
  await(done);
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base);
}

#define BOTH(name)                                                   \
  __global__ void name##_right(float *data) { name<true>(data); }    \
  __global__ void name##_faulty(float *data) { name<false>(data); }  \
  void launch_##name(float *data) { name##_right<<<1, 128>>>(data), name##_faulty<<<1, 128>>>(data); }
BOTH(copy_groups)
BOTH(early_release)
BOTH(store_source)
BOTH(proxy_fence)
BOTH(operands)
BOTH(accumulator)
BOTH(tensor_result)

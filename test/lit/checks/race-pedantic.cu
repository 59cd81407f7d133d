// What breaks only the letter of the ISA is silent, and checked, unless Pedantic is on.
// RUN: cuda-warp-lint --no-cache --coverage --config={} %s -- %{nvcc} | %{verdicts} %s --races
// RUN: %{tidy} -config='{CheckOptions: {cuda-warp-race.Pedantic: true, cuda-warp-lifetime.Pedantic: true}}' %s \
// RUN:   -- %{cuda} %{sm100} | %{expect} %s
// CHECKED: shuffle_between copy_without_fence lane_left_at_zero meets_in_the_wgmma last_store_is_left
// CHECKED: lanes_count_on
#include "asynchronous.cuh"

__global__ void shuffle_between(float *data) {
  __shared__ float slots[128];
  slots[threadIdx.x] = data[threadIdx.x];
  float first = __shfl_sync(~0u, data[threadIdx.x], 0);
  // CHECK: :[[@LINE+1]]:31: warning: {{.*}} the lanes of a warp need a __syncwarp() between
  data[threadIdx.x] = first + slots[threadIdx.x ^ 1];
}

__global__ void copy_without_fence(float *data) {
  __shared__ alignas(16) float staging[128];
  copy(&staging[threadIdx.x], data + threadIdx.x);
  await_copies<0>();
  __syncthreads();
  // CHECK: :[[@LINE+1]]:25: warning: {{.*}} with no fence.proxy.async between
  if (threadIdx.x == 0) bulk_store(data, staging);
  await_stores();
}

__global__ void __cluster_dims__(2) lanes_count_on(float *data) {
  __shared__ uint32_t base;
  if (threadIdx.x < 32) allocate_columns(&base);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:23: warning: warp {{[0-3]}} {{.*}}addresses lane {{[12][0-9][0-9]}} of tensor memory
  data[threadIdx.x] = load_column(base + (blockIdx.x * 128 + threadIdx.x / 32 * 32 << 16));
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base);
}

__global__ void lane_left_at_zero(float *data) {
  __shared__ uint32_t base;
  if (threadIdx.x < 32) allocate_columns(&base);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:23: warning: warp 1 addresses lane 0 of tensor memory
  data[threadIdx.x] = load_column(base);
  __syncthreads();
  if (threadIdx.x < 32) free_columns(base);
}

__global__ void meets_in_the_wgmma(float *data) {
  __shared__ alignas(128) float a[1024], b[128];
  float sum[4] = {};
  for (int i = threadIdx.x; i < 1024; i += 128) a[i] = data[i];
  b[threadIdx.x] = data[threadIdx.x];
  fence_proxy();
  // CHECK: warning: {{.*}}wgmma{{.*}} [cuda-warp-race]
  multiply(sum, a, b);
  await_multiplies<0>();
  data[threadIdx.x] = sum[0];
}

__global__ void last_store_is_left(float *data) {
  __shared__ alignas(16) float staging[128];
  for (int trip = 0; trip < 2; ++trip) {
    await_stores();
    __syncthreads();
    staging[threadIdx.x] = trip;
    fence_proxy();
    __syncthreads();
    // CHECK: :[[@LINE+1]]:27: warning: the block may exit while the bulk store of thread 0
    if (threadIdx.x == 0) bulk_store(data + 64 * trip, staging);
  }
}

void launch(float *data) {
  meets_in_the_wgmma<<<1, 128>>>(data);
  last_store_is_left<<<1, 128>>>(data);
  shuffle_between<<<1, 128>>>(data);
  copy_without_fence<<<1, 128>>>(data);
  lane_left_at_zero<<<1, 128>>>(data);
  lanes_count_on<<<2, 128>>>(data);
}

// Each inserted barrier or fence is applied, compiled by nvcc and linted again.
// RUN: grep -v '^ *//' %s > %t.cu
// RUN: %{tidy} --fix %t.cu -- %{cuda} %{sm100}
// RUN: FileCheck %s < %t.cu
// RUN: nvcc -arch=sm_100a -ptx -Werror=all-warnings -I%S/../Inputs %t.cu -o %t.ptx
// RUN: %{coverage} %t.cu -- %{nvcc} | %{verdicts} %s --races
// CHECKED: next_tile lanes unfenced
#include "asynchronous.cuh"

// CHECK-LABEL: void next_tile
// CHECK: for (int t
// CHECK-NEXT: {{^}}    __syncthreads();
// CHECK-NEXT: tile[threadIdx.x] =
__global__ void next_tile(float *data, int tiles) {
  __shared__ float tile[64];
  for (int t = 0; t < tiles; ++t) {
    tile[threadIdx.x] = data[t * 64 + threadIdx.x];
    __syncthreads();
    data[t * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  }
}

// CHECK-LABEL: void lanes
// CHECK: slots[threadIdx.x] =
// CHECK-NEXT: __syncwarp();
__global__ void lanes(float *data) {
  __shared__ float slots[64];
  slots[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = slots[threadIdx.x ^ 1];
}

// CHECK-LABEL: void unfenced
// CHECK: staging[threadIdx.x] =
// CHECK-NEXT: fence.proxy.async
// CHECK-NEXT: __syncthreads();
__global__ void unfenced(float *data) {
  __shared__ alignas(16) float staging[64];
  staging[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) bulk_store(data, staging);
  await_stores();
}

// Both accesses lie under a guard that splits the block, where a barrier would hang.
// CHECK-LABEL: void no_place
// CHECK-NOT: __sync
__global__ void no_place(float *data) {
  __shared__ float slots[64];
  if (threadIdx.x < 48) {
    slots[threadIdx.x] = data[threadIdx.x];
    data[threadIdx.x] = slots[47 - threadIdx.x];
  }
  data[64 + threadIdx.x] = 0;
}

void launch(float *data, int tiles) {
  next_tile<<<1, 64>>>(data, tiles);
  lanes<<<1, 64>>>(data);
  unfenced<<<1, 64>>>(data);
  no_place<<<1, 64>>>(data);
}

// Races between the threads of one block, and their look-alikes.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --races < %t
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s
// CHECKED: tiles_with_both_barriers lanes_meet helper_with_barrier cub_with_barrier equal_writes only_atomics
// CHECKED: unused_read neighbouring_bytes warp_id_as_index waits_for_the_earlier_kernel
// CHECKED: any_block_with_barrier hidden_trips_with_barrier waits_for_an_exit stores_fragments
// UNDECIDED: index_from_data flag_orders_it unseen_helper row_sums fragment_row_sums
#include "pipeline.cuh"
#include <cub/block/block_reduce.cuh>
#include <mma.h>

template <bool Guarded> __device__ void tiles(const float *in, float *out, int count) {
  __shared__ float tile[16][16];
  float sum = 0;
  for (int t = 0; t < count; ++t) {
    // CHECK: :[[@LINE+2]]:5: warning: thread {{[0-9]+}} writes 'tile[{{.*}}]' while thread {{[0-9]+}} may still read it; no barrier lies between [cuda-warp-race]
    // CHECK: :[[@LINE+3]]:12: note: thread {{[0-9]+}} reads it here
    tile[threadIdx.y][threadIdx.x] = in[t * 256 + threadIdx.y * 16 + threadIdx.x];
    __syncthreads();
    sum += tile[threadIdx.x][threadIdx.y];
    if (Guarded) __syncthreads();
  }
  out[threadIdx.y * 16 + threadIdx.x] = sum;
}
__global__ void tiles_with_both_barriers(const float *in, float *out, int count) { tiles<true>(in, out, count); }
__global__ void tile_overwritten(const float *in, float *out, int count) { tiles<false>(in, out, count); }

template <bool Meets> __device__ void swap_lanes(float *data) {
  __shared__ float slots[64];
  slots[threadIdx.x] = data[threadIdx.x];
  if (Meets) __syncwarp();
  // CHECK: :[[@LINE+1]]:23: warning: {{.*}} the lanes of a warp need a __syncwarp() between
  data[threadIdx.x] = slots[threadIdx.x ^ 1];
}
__global__ void lanes_meet(float *data) { swap_lanes<true>(data); }
__global__ void lanes_do_not_meet(float *data) { swap_lanes<false>(data); }

__device__ float broadcast(float value) {
  __shared__ float slot;
  // CHECK: :[[@LINE+1]]:25: warning: thread 0 writes 'slot' while thread {{[0-9]+}} may still read it
  if (threadIdx.x == 0) slot = value;
  __syncthreads();
  return slot;
}
__global__ void helper_with_barrier(float *data) {
  float first = broadcast(data[0]);
  __syncthreads();
  data[threadIdx.x] = first + broadcast(data[1]);
}
__global__ void helper_called_twice(float *data) {
  float first = broadcast(data[0]);
  data[threadIdx.x] = first + broadcast(data[1]);
}

template <bool Guarded> __device__ void two_sums(float *data) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  float first = Reduce(storage).Sum(data[threadIdx.x]);
  if (Guarded) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 32 writes {{.*}}storage{{.*}} while thread 0 may still read it
  float second = Reduce(storage).Sum(data[64 + threadIdx.x]);
  if (threadIdx.x == 0) data[0] = first + second;
}
__global__ void cub_with_barrier(float *data) { two_sums<true>(data); }
__global__ void cub_storage_reused(float *data) { two_sums<false>(data); }

__global__ void equal_writes(float *data) {
  __shared__ float scale;
  scale = data[64];
  data[threadIdx.x] *= scale;
}
__global__ void different_writes(float *data) {
  __shared__ float scale;
  // CHECK: :[[@LINE+1]]:3: warning: thread {{[0-9]+}} writes 'scale' while thread {{[0-9]+}} may still write it
  scale = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] *= scale;
}

__global__ void only_atomics(float *data) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, data[threadIdx.x]);
  __syncthreads();
  data[threadIdx.x] = total;
}
__global__ void atomic_meets_the_reset(float *data) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  // CHECK: :[[@LINE+1]]:3: warning: thread {{[0-9]+}} updates 'total' while thread 0 may still write it
  atomicAdd(&total, data[threadIdx.x]);
  __syncthreads();
  data[threadIdx.x] = total;
}

__global__ void unused_read(float *data) {
  __shared__ float slots[64];
  slots[threadIdx.x] = data[threadIdx.x];
  float value = slots[threadIdx.x & ~1];
  if (threadIdx.x % 2 == 0) data[threadIdx.x] = value;
}
__global__ void neighbouring_bytes(float *data) {
  __shared__ char bytes[64];
  bytes[threadIdx.x] = threadIdx.x;
  data[threadIdx.x] = bytes[threadIdx.x];
}

template <bool UsesSlot> __device__ void per_warp(float *data) {
  __shared__ float slots[2];
  unsigned warp = threadIdx.x / 32;
  if (UsesSlot) asm("mov.u32 %0, %%warpid;" : "=r"(warp));
  // CHECK: :[[@LINE+1]]:30: warning: %warpid indexes 'slots
  if (threadIdx.x % 32 == 0) slots[warp] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = slots[0] + slots[1];
}
__global__ void warp_id_as_index(float *data) { per_warp<false>(data); }
__global__ void warp_slot_as_index(float *data) { per_warp<true>(data); }

__global__ void waits_for_the_earlier_kernel(float *data) {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  data[threadIdx.x] = data[64];
}
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 0 reads an input while the kernel before may still write it
__global__ void starts_early(float *data) { data[threadIdx.x] = data[64]; }

template <bool Guarded> __device__ void reverse(float *data) {
  extern __shared__ float row[];
  row[threadIdx.x] = data[threadIdx.x];
  if (Guarded) __syncthreads();
  // CHECK: :[[@LINE+2]]:23: warning: thread 63 reads 'row[64]' while thread 64 may still write it
  // CHECK: note: launched with blocks whose size is a run-time value, such as 128x1x1
  data[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}
__global__ void any_block_with_barrier(float *data) { reverse<true>(data); }
__global__ void any_block(float *data) { reverse<false>(data); }

template <bool Guarded> __device__ void rotate(float *data, int trips) {
  __shared__ float slots[64];
  for (int trip = 0; trip < trips; ++trip) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} the lanes of a warp need a __syncwarp() between
    slots[threadIdx.x] = data[threadIdx.x];
    __syncwarp();
    data[threadIdx.x] = slots[threadIdx.x ^ 1];
    if (Guarded) __syncwarp();
  }
}
__global__ void hidden_trips_with_barrier(float *data, int trips) { rotate<true>(data, trips); }
__global__ void hidden_trips(float *data, int trips) { rotate<false>(data, trips); }
volatile int trips;

__global__ void waits_for_an_exit(float *data) {
  __shared__ float slots[64];
  slots[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x >= 32) return;
  __syncthreads();
  data[threadIdx.x] = slots[32 + threadIdx.x];
}

__global__ void stores_fragments(float *data) {
  __shared__ float tiles[2][256];
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, data[threadIdx.x]);
  store_matrix_sync(tiles[threadIdx.x / 32], sums, 16, nvcuda::wmma::mem_row_major);
  __syncthreads();
  data[threadIdx.x] = tiles[0][threadIdx.x] + tiles[1][threadIdx.x];
}

// A multiply by ones gives the four lanes of a row the same sum.
__global__ void row_sums(float *data) {
  __shared__ float sums[16];
  float upper = 0, lower = 0;
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, _, %1, _}, {%2, %2}, {%3}, {%0, 0., %1, 0.};"
               : "+f"(upper), "+f"(lower)
               : "r"(__float_as_uint(data[threadIdx.x])), "r"(0x3c003c00));
  sums[threadIdx.x / 4] = upper + 1;
  __syncthreads();
  data[threadIdx.x] = sums[threadIdx.x % 16];
}
__global__ void fragment_row_sums(float *data) {
  using namespace nvcuda::wmma;
  __shared__ float sums[16];
  fragment<matrix_a, 16, 16, 16, half, row_major> rows;
  fragment<matrix_b, 16, 16, 16, half, col_major> ones;
  fragment<accumulator, 16, 16, 16, float> product;
  load_matrix_sync(rows, reinterpret_cast<half *>(data), 16);
  fill_fragment(ones, 1);
  fill_fragment(product, 0);
  mma_sync(product, rows, ones, product);
  sums[threadIdx.x / 4] = product.x[0];
  __syncthreads();
  data[threadIdx.x] = sums[threadIdx.x % 16];
}

__global__ void index_from_data(float *data) {
  __shared__ float slots[64];
  slots[int(data[threadIdx.x])] = threadIdx.x;
  __syncthreads();
  data[threadIdx.x] = slots[threadIdx.x];
}
__global__ void flag_orders_it(float *data) {
  __shared__ volatile int ready;
  __shared__ float value;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = data[0];
    __threadfence_block();
    ready = 1;
  }
  if (threadIdx.x == 32) {
    while (!ready) {}
    data[1] = value;
  }
}
__device__ void perhaps_a_barrier();
__global__ void unseen_helper(float *data) {
  __shared__ float slots[64];
  slots[threadIdx.x] = data[threadIdx.x];
  perhaps_a_barrier();
  data[threadIdx.x] = slots[63 - threadIdx.x];
}

void launch(float *data, int count) {
  tiles_with_both_barriers<<<1, dim3(16, 16)>>>(data, data, count);
  tile_overwritten<<<1, dim3(16, 16)>>>(data, data, count);
  lanes_meet<<<1, 64>>>(data);
  lanes_do_not_meet<<<1, 64>>>(data);
  helper_with_barrier<<<1, 64>>>(data);
  helper_called_twice<<<1, 64>>>(data);
  cub_with_barrier<<<1, 64>>>(data);
  cub_storage_reused<<<1, 64>>>(data);
  equal_writes<<<1, 64>>>(data);
  different_writes<<<1, 64>>>(data);
  only_atomics<<<1, 64>>>(data);
  atomic_meets_the_reset<<<1, 64>>>(data);
  unused_read<<<1, 64>>>(data);
  neighbouring_bytes<<<1, 64>>>(data);
  warp_id_as_index<<<1, 64>>>(data);
  warp_slot_as_index<<<1, 64>>>(data);
  any_block_with_barrier<<<1, count>>>(data);
  any_block<<<1, count>>>(data);
  hidden_trips_with_barrier<<<1, 64>>>(data, trips);
  hidden_trips<<<1, 64>>>(data, trips);
  waits_for_an_exit<<<1, 64>>>(data);
  stores_fragments<<<1, 64>>>(data);
  row_sums<<<1, 64>>>(data);
  fragment_row_sums<<<1, 64>>>(data);
  index_from_data<<<1, 64>>>(data);
  flag_orders_it<<<1, 64>>>(data);
  unseen_helper<<<1, 64>>>(data);

  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{1, 64, 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, waits_for_the_earlier_kernel, data);
  cudaLaunchKernelEx(&config, starts_early, data);
}

// Faults that only a size brings about which the author never meant, and those that any size has.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --races < %t
// UNDECIDED: own_row groups_of_a_struct
#include "pipeline.cuh"

// A row holds twice a width of 4, and nothing says so.
__global__ void own_row(float *data, int width) {
  extern __shared__ float rows[];
  for (int c = 0; c < width; ++c) rows[threadIdx.x * 8 + c] = data[threadIdx.x * width + c];
  for (int c = 0; c < width; ++c) rows[threadIdx.x * 8 + 4 + c] = 2 * rows[threadIdx.x * 8 + c];
  data[threadIdx.x] = rows[threadIdx.x * 8 + 4];
}

__global__ void shared_row(float *data, int width) {
  extern __shared__ float rows[];
  // CHECK: :[[@LINE+1]]:35: warning: {{.*}} [cuda-warp-race]
  for (int c = 0; c < width; ++c) rows[threadIdx.x / 2 * 8 + c] = data[threadIdx.x * width + c];
  data[threadIdx.x] = rows[threadIdx.x / 2 * 8];
}

// Another function makes `groups * group_size` the block's size.
struct Params {
  float *data;
  int groups, group_size;
};

template <int Shift> __device__ void last_of_each_group(const Params &params) {
  __shared__ float last[65];
  if (threadIdx.x % params.group_size == params.group_size - 1)
    last[threadIdx.x / params.group_size + Shift] = params.data[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 0 reads 'last[0]', which nothing has written
  if (threadIdx.x < min(params.groups, 64)) params.data[threadIdx.x] = last[threadIdx.x];
}
__global__ void groups_of_a_struct(Params params) { last_of_each_group<0>(params); }
__global__ void first_group_left_out(Params params) { last_of_each_group<1>(params); }

void launch(float *data, int width) { own_row<<<1, 32, 1 << 15>>>(data, width), shared_row<<<1, 32, 1 << 15>>>(data, width); }
void launch(const Params &params) { groups_of_a_struct<<<1, 64>>>(params), first_group_left_out<<<1, 64>>>(params); }
// No small size gives a grid.
void launch_wide(const Params &params) { groups_of_a_struct<<<params.groups / 64, 64>>>(params); }

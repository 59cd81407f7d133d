// Launches that contradict the shape which their kernel states.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// PROVED: annotated bounded helper_for_its_shape
// UNDECIDED: run_time_width
#include <cuda_warp/linear.cuh>

template <class Shape> __device__ void number(unsigned *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'cuda_warp::block_shape' states a block of 192x1x1 threads, but the launch has a 128x1x1 block [cuda-warp-bounds]
  if (*out) *out = cuda_warp::thread_id<Shape>();
  __syncthreads();
}
__global__ void helper_for_another_shape(unsigned *out) { number<cuda_warp::block_shape<192>>(out); }
__global__ void helper_for_its_shape(unsigned *out) { number<cuda_warp::block_shape<128>>(out); }
__global__ void run_time_width(unsigned *out) { number<cuda_warp::block_shape<192>>(out); }
__global__ void CUDA_WARP_BLOCK_SHAPE(32, 4, 1) annotated(unsigned *) { __syncthreads(); }
__global__ void __launch_bounds__(128) bounded(unsigned *) { __syncthreads(); }

void launch(unsigned *out, unsigned width) {
  helper_for_another_shape<<<1, 128>>>(out);
  helper_for_its_shape<<<1, 128>>>(out);
  run_time_width<<<1, width>>>(out);
  annotated<<<1, dim3(32, 4)>>>(out);
  // CHECK: :[[@LINE+1]]:3: warning: 'annotated' states a block of 32x4x1 threads, but the launch has a 128x1x1 block [cuda-warp-bounds]
  annotated<<<1, 128>>>(out);
  bounded<<<1, 64>>>(out);
  // CHECK: :[[@LINE+1]]:3: warning: the launch bounds of 'bounded' allow 128 threads, so its launch with a 256x1x1 block fails [cuda-warp-bounds]
  bounded<<<1, 256>>>(out);
}

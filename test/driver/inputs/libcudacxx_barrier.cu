#include <cuda/barrier>

template <int Threads> __global__ void kernel() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) // guard
    init(&barrier, Threads);
  __syncthreads();
  barrier.arrive_and_wait();
}

void run() {
  kernel<128><<<1, 128>>>();
  kernel<128><<<1, dim3(32, 4)>>>();
}

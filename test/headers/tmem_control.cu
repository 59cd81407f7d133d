// Faulty on purpose, and never run: either kernel could hang a GPU.
// The linter must flag each line marked "control".

#include <cuda_warp/tmem.cuh>

__global__ void x_only_guard()
{
  __shared__ unsigned address;
  if (threadIdx.x / 32 == 0) // control
  {
    cuda::ptx::tcgen05_alloc(cuda::ptx::cta_group_1, &address, 64);
  }
  __syncthreads();
  if (threadIdx.x / 32 == 0) // control
  {
    cuda::ptx::tcgen05_dealloc(cuda::ptx::cta_group_1, address, 64);
  }
}

__global__ void absent_warp(unsigned* address)
{
  __shared__ cuda_warp::tmem_slot slot;
  auto memory = cuda_warp::tmem_guard<64>(slot).alloc_by(4); // control
  *address    = memory.address();
  cuda::std::move(memory).dealloc_by(0);
}

void launch(unsigned* address)
{
  x_only_guard<<<1, dim3(32, 4)>>>();
  absent_warp<<<1, 128>>>(address);
}

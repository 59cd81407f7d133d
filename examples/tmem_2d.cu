// Allocates tensor memory from "the first warp" of a 32x4 block. All four warps
// have threadIdx.x below 32, so all four allocate. Try:
//
//     ./dev lint examples/tmem_2d.cu

#include <cuda/ptx>

__global__ void kernel() {
  __shared__ uint32_t address;
  const unsigned warp = threadIdx.x / 32;

  if (warp == 0) {
    cuda::ptx::tcgen05_alloc(cuda::ptx::cta_group_1, &address, 64);
    cuda::ptx::tcgen05_dealloc(cuda::ptx::cta_group_1, address, 64);
  }
}

int main() {
  kernel<<<1, dim3(32, 4)>>>();
  return cudaDeviceSynchronize();
}

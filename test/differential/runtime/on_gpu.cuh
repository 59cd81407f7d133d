// Executes generated kernels on a GPU.

#ifndef CUDA_WARP_TEST_ON_GPU_CUH
#define CUDA_WARP_TEST_ON_GPU_CUH

#include "../../gpu/harness.cuh"
#include "recorded_operations.cuh"
#include "recording.cuh"
#include "registers.cuh"

// Two operations, each called twice in four loops of at most three trips, in 1024 threads.
static __device__ entry entries[4 * 81 * 1024];
static __device__ unsigned entry_count;
static __device__ int input_data[1024];

// NOLINTBEGIN(misc-definitions-in-headers): without -rdc these must share a unit with the kernels.
__device__ __noinline__ void record(unsigned operation, unsigned iteration, unsigned object)
{
  if (blockIdx.x == gridDim.x - 1)
  {
    const unsigned thread               = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    entries[atomicAdd(&entry_count, 1)] = {operation, iteration, object, thread};
  }
}

void set_data(inputs /*in*/, int index, int value)
{
  require(cudaMemcpyToSymbol(input_data, &value, sizeof value, index * sizeof value));
}

std::vector<entry> execute(launcher launch, inputs in, unsigned /*elected_lane*/)
{
  unsigned count = 0;
  void* data     = nullptr;
  require(cudaMemcpyToSymbol(entry_count, &count, sizeof count));
  require(cudaMemcpyToSymbol(input_data, in.data, sizeof input_data));
  require(cudaGetSymbolAddress(&data, input_data));
  in.data = static_cast<const int*>(data);
  launch(in);
  require(cudaGetLastError());
  require(cudaMemcpyFromSymbol(&count, entry_count, sizeof count));
  std::vector<entry> log(count);
  if (count != 0)
  {
    require(cudaMemcpyFromSymbol(log.data(), entries, count * sizeof(entry)));
  }
  return log;
}
// NOLINTEND(misc-definitions-in-headers)

#endif // CUDA_WARP_TEST_ON_GPU_CUH

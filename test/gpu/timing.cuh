// What the benchmarks share.

#ifndef CUDA_WARP_TEST_TIMING_CUH
#define CUDA_WARP_TEST_TIMING_CUH

#include "harness.cuh"
#include <algorithm>

template <class Launch>
float milliseconds_of(Launch launch)
{
  cudaEvent_t start{};
  cudaEvent_t stop{};
  float elapsed = 0;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  require(cudaEventRecord(start));
  launch();
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));
  require(cudaEventElapsedTime(&elapsed, start, stop));
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));
  return elapsed;
}

inline float median(std::vector<float> samples)
{
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

#endif // CUDA_WARP_TEST_TIMING_CUH

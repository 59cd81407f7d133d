// Executes generated kernels as plain C++, one thread after another.
//
// Lanes exchange values by repetition: a warp runs again and again, reading what its lanes offered in the
// pass before, until the offers stop changing. Only the last pass is recorded.

#ifndef CUDA_WARP_TEST_ON_HOST_H
#define CUDA_WARP_TEST_ON_HOST_H

#include "recording.cuh"
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names.
#define __global__
#define __device__
#define __host__

struct dim3
{
  dim3(unsigned x = 0, unsigned y = 0, unsigned z = 0)
      : x(x)
      , y(y)
      , z(z)
  {}
  unsigned x, y, z;
};

inline dim3 threadIdx, blockDim, blockIdx;

#define __CUDACC__
#include "recorded_operations.cuh"
#include "scalar_instructions.cuh"
#include <cuda_warp/linear.cuh>
#undef __CUDACC__

using kernel_function = void (*)(int, unsigned, const int*, int);
void run_block(kernel_function kernel, dim3 shape, inputs in, int known);
#define LAUNCH run_block

unsigned lane_register();
bool elect();
//! Offers a value, and returns the offers of the warp's lanes.
const std::vector<unsigned>& exchange(unsigned value);

inline unsigned x_register()
{
  return threadIdx.x;
}

inline unsigned lanes_below()
{
  return (1u << lane_register()) - 1;
}

inline int __clz(int value)
{
  return value == 0 ? 32 : __builtin_clz(value);
}

inline unsigned __umul24(unsigned a, unsigned b)
{
  return (a & 0xffffff) * (b & 0xffffff);
}

inline int __popc(unsigned value)
{
  return __builtin_popcount(value);
}

inline int __ffs(int value)
{
  return __builtin_ffs(value);
}

template <class T>
T min(T a, T b)
{
  return a < b ? a : b;
}

template <class T>
T max(T a, T b)
{
  return a < b ? b : a;
}

template <class T>
T __shfl_sync(unsigned /*mask*/, T value, unsigned source, unsigned width = 32)
{
  return exchange(value).at(lane_register() / width * width + source % width);
}

template <class T>
T __shfl_up_sync(unsigned /*mask*/, T value, unsigned delta)
{
  const unsigned lane = lane_register();
  return exchange(value).at(lane < delta ? lane : lane - delta);
}

template <class T>
T __shfl_down_sync(unsigned /*mask*/, T value, unsigned delta, unsigned width)
{
  const unsigned lane = lane_register();
  return exchange(value).at(lane % width + delta < width ? lane + delta : lane);
}

template <class T>
T __shfl_xor_sync(unsigned /*mask*/, T value, unsigned bits, unsigned width)
{
  // A lane may read from an earlier segment, but not from a later one.
  const unsigned lane = lane_register();
  return exchange(value).at((lane ^ bits) / width <= lane / width ? lane ^ bits : lane);
}

inline unsigned __ballot_sync(unsigned /*mask*/, int vote)
{
  const std::vector<unsigned>& votes = exchange(vote);
  unsigned ballot                    = 0;
  for (unsigned lane = 0; lane < votes.size(); ++lane)
  {
    ballot |= votes[lane] != 0 ? 1u << lane : 0;
  }
  return ballot;
}

inline int __any_sync(unsigned mask, int vote)
{
  return __ballot_sync(mask, vote) != 0;
}

inline int __all_sync(unsigned mask, int vote)
{
  return __ballot_sync(mask, vote == 0) == 0;
}

inline unsigned __match_any_sync(unsigned /*mask*/, unsigned value)
{
  const std::vector<unsigned>& values = exchange(value);
  unsigned peers                      = 0;
  for (unsigned lane = 0; lane < values.size(); ++lane)
  {
    peers |= values[lane] == value ? 1u << lane : 0;
  }
  return peers;
}

template <class T, class Operator>
T fold_lanes(unsigned value, T result, Operator combine)
{
  for (const unsigned other : exchange(value))
  {
    result = combine(result, other);
  }
  return result;
}

template <class T>
T __reduce_min_sync(unsigned /*mask*/, T value)
{
  return fold_lanes(value, value, min<T>);
}

template <class T>
T __reduce_max_sync(unsigned /*mask*/, T value)
{
  return fold_lanes(value, value, max<T>);
}

inline unsigned __reduce_add_sync(unsigned /*mask*/, unsigned value)
{
  return fold_lanes(value, 0u, [](unsigned a, unsigned b) {
    return a + b;
  });
}

inline unsigned __reduce_xor_sync(unsigned /*mask*/, unsigned value)
{
  return fold_lanes(value, 0u, [](unsigned a, unsigned b) {
    return a ^ b;
  });
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif // CUDA_WARP_TEST_ON_HOST_H

// What the GPU test programs share: buffers, expectations and the exit status.

#ifndef CUDA_WARP_TEST_HARNESS_CUH
#define CUDA_WARP_TEST_HARNESS_CUH

#include "shapes.h"
#include <cstdio>
#include <cstdlib>
#include <vector>

inline unsigned expectations = 0;
inline unsigned failures     = 0;

inline void expect(bool holds, const std::string& where, const char* what)
{
  constexpr unsigned max_printed = 20;
  ++expectations;
  if (!holds && ++failures <= max_printed)
  {
    std::printf("FAILED: %s: %s\n", where.c_str(), what);
  }
}

inline int finish()
{
  std::printf("%u checks, %u failed\n", expectations, failures);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

[[noreturn]] inline void skip(const std::string& reason)
{
  constexpr int skipped = 77;
  std::printf("%s\n", reason.c_str());
  std::exit(skipped);
}

inline void require(cudaError_t status)
{
  if (status != cudaSuccess)
  {
    std::printf("FAILED: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

//! Skips the test where there is no GPU, or only one without mbarriers.
inline cudaDeviceProp require_gpu()
{
  cudaDeviceProp gpu{};
  if (const cudaError_t status = cudaGetDeviceProperties(&gpu, 0); status != cudaSuccess)
  {
    skip(std::string("no usable GPU: ") + cudaGetErrorString(status));
  }
  if (gpu.major < 8)
  {
    skip(std::string("needs sm_80 or later, and this is an ") + gpu.name);
  }
  return gpu;
}

//! Skips the test on any GPU but sm_<major>0, whose own instructions no other has.
inline cudaDeviceProp require_gpu(int major)
{
  const cudaDeviceProp gpu = require_gpu();
  if (gpu.major != major || gpu.minor != 0)
  {
    skip("needs an sm_" + std::to_string(major) + "0 GPU, and this is an " + gpu.name);
  }
  return gpu;
}

template <unsigned X, unsigned Y, unsigned Z>
constexpr dim3 dims(cuda_warp::block_shape<X, Y, Z>)
{
  return {X, Y, Z};
}

template <class T>
class device_buffer
{
public:
  explicit device_buffer(std::size_t size, int fill_byte = 0)
      : size_(size)
  {
    require(cudaMalloc(&data_, size * sizeof(T)));
    require(cudaMemset(data_, fill_byte, size * sizeof(T)));
  }

  explicit device_buffer(const std::vector<T>& values)
      : device_buffer(values.size())
  {
    require(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  device_buffer(const device_buffer&)            = delete;
  device_buffer& operator=(const device_buffer&) = delete;

  ~device_buffer()
  {
    cudaFree(data_);
  }

  [[nodiscard]] T* data() const
  {
    return data_;
  }

  //! Waits for the kernels launched so far.
  [[nodiscard]] std::vector<T> read() const
  {
    std::vector<T> values(size_);
    require(cudaGetLastError());
    require(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  T* data_ = nullptr;
  std::size_t size_;
};

#endif // CUDA_WARP_TEST_HARNESS_CUH

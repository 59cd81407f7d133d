// Runs kernels one after another, unchanged, and prints whether each ends,
// hangs or faults.
//
// A kernel that hangs is left running on its stream. When the streams are used
// up, a trap ends all such kernels and the process, and the caller starts a new
// one at the next kernel.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

using Launch = void (*)(const float *in, float *out, cudaStream_t stream);

constexpr int kRuns = 3;
constexpr size_t kBufferBytes = 1 << 20;

__global__ void canary() {}
__global__ void end_hung_kernels() { __trap(); }

inline void require(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::_Exit(1);
}

// cudaErrorNotReady if the stream is still busy when patience runs out.
inline cudaError_t await(cudaStream_t stream,
                         std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (std::chrono::steady_clock::now() < deadline &&
         cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  return cudaStreamQuery(stream);
}

// The arguments: the first kernel, the hardware queues to ask for, the hangs
// after which to stop, and the milliseconds after which a kernel counts as
// hung.
[[noreturn]] inline void run_kernels(char **arguments,
                                     const std::vector<Launch> &launches) {
  const size_t first = std::stoul(arguments[1]),
               max_hung = std::stoul(arguments[3]);
  const std::chrono::milliseconds patience{std::stoi(arguments[4])};
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", arguments[2], 1);
  // Loading a kernel at its first launch would wait for the hung ones.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  float *in, *out;
  require(cudaMalloc(&in, kBufferBytes));
  require(cudaMalloc(&out, kBufferBytes));
  std::vector<cudaStream_t> streams(max_hung + 1);
  for (cudaStream_t &stream : streams)
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  canary<<<1, 1, 0, streams[0]>>>();
  require(cudaDeviceSynchronize());

  size_t hung = 0;
  for (size_t number = first; number < launches.size() && hung < max_hung;
       ++number) {
    cudaError_t status = cudaSuccess;
    for (int run = 0; run < kRuns && status == cudaSuccess; ++run) {
      launches[number](in, out, streams[hung]);
      status = cudaGetLastError();
      if (status == cudaSuccess || status == cudaErrorNotReady)
        status = await(streams[hung], patience);
    }
    const bool timed_out = status == cudaErrorNotReady;
    if (timed_out) {
      // A kernel on the next stream must be able to start, or it too would seem
      // to hang.
      canary<<<1, 1, 0, streams[++hung]>>>();
      status = await(streams[hung], patience);
    }
    if (status != cudaSuccess && status != cudaErrorNotReady) {
      std::printf("faults %s\n", cudaGetErrorName(status));
      std::_Exit(0);
    }
    std::puts(timed_out ? "hangs" : "ends");
    if (status == cudaErrorNotReady)
      break;
  }
  if (hung > 0) {
    end_hung_kernels<<<1, 1, 0, streams[hung]>>>();
    await(streams[hung], std::chrono::seconds{1});
  }
  std::_Exit(0);
}

// For a sanitizer: runs the kernel that the argument names, with no watchdog.
inline void run_one_kernel(char **arguments,
                           const std::vector<Launch> &launches) {
  float *in, *out;
  require(cudaMalloc(&in, kBufferBytes));
  require(cudaMalloc(&out, kBufferBytes));
  // A sanitizer may excuse a write that changes nothing.
  std::vector<unsigned char> noise(kBufferBytes);
  std::generate(noise.begin(), noise.end(), std::mt19937{});
  require(cudaMemcpy(in, noise.data(), kBufferBytes, cudaMemcpyHostToDevice));
  launches[std::stoul(arguments[1])](in, out, nullptr);
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  std::puts("ends");
}

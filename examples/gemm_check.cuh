// Runs a GEMM on random matrices, and compares every element with a sum in double precision.

#ifndef CUDA_WARP_EXAMPLES_GEMM_CHECK_CUH
#define CUDA_WARP_EXAMPLES_GEMM_CHECK_CUH

#include "gemm.cuh"
#include <cstdio>
#include <cstdlib>

// Each example defines it.
void launch(const problem& p, unsigned clusters, dim3 block);

// Takes the status of a runtime or a driver call.
template <class Status> void must(Status status) {
  if (status != Status{}) {
    std::printf("FAILED: CUDA error %d\n", int(status));
    std::exit(EXIT_FAILURE);
  }
}

// Exits with the status of a skipped test unless the GPU has this compute capability.
inline void need_gpu(int major, int minor) {
  cudaDeviceProp gpu{};
  const bool found = cudaGetDeviceProperties(&gpu, 0) == cudaSuccess;
  if (!found || gpu.major != major || gpu.minor != minor) {
    std::printf("needs an sm_%d%d GPU, and found %s\n", major, minor, found ? gpu.name : "none");
    std::exit(77);
  }
}

// Uniform in [-1, 1), from a hash of the index.
static __global__ void randomise(bf16* values, size_t count, uint32_t seed) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  uint32_t bits = uint32_t(index) + seed * 0x9e3779b9u;
  for (int round = 0; round < 3; ++round)
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  if (index < count)
    values[index] = __float2bfloat16(float(bits >> 8) / (1 << 23) - 1);
}

// Allows for the rounding to bf16, and for that of the sum in fp32. A NaN counts as wrong.
static __global__ void count_wrong(const bf16* a, const bf16* b, problem p, unsigned* wrong) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= size_t(p.m) * p.n)
    return;
  double sum = 0;
  for (int k = 0; k < p.k; ++k)
    sum += double(__bfloat162float(a[index / p.n * p.k + k])) *
           __bfloat162float(b[index % p.n * p.k + k]);
  if (!(fabs(__bfloat162float(p.c[index]) - sum) <= fabs(sum) / 256 + p.k * 1e-6))
    atomicAdd(wrong, 1);
}

// A problem with random A and B, and a C of NaNs.
struct random_problem : problem {
  bf16 *a_values = nullptr, *b_values = nullptr;

  random_problem(int m, int n, int k) : problem{{}, {}, nullptr, m, n, k} {
    a_values = random_matrix(size_t(m) * k, 1);
    b_values = random_matrix(size_t(n) * k, 2);
    must(cudaMalloc(&c, sizeof(bf16) * m * n));
    clear();
    must(cuda_warp::encode(a, a_values, m, k, k, CU_TENSOR_MAP_SWIZZLE_128B));
    must(cuda_warp::encode(b, b_values, n, k, k, CU_TENSOR_MAP_SWIZZLE_128B));
  }

  random_problem(const random_problem&) = delete;
  random_problem& operator=(const random_problem&) = delete;

  ~random_problem() {
    cudaFree(a_values);
    cudaFree(b_values);
    cudaFree(c);
  }

  void clear() const { must(cudaMemset(c, 0xff, sizeof(bf16) * m * n)); }

  [[nodiscard]] unsigned wrong_elements() const {
    unsigned wrong = 0, *counter = nullptr;
    must(cudaMalloc(&counter, sizeof wrong));
    must(cudaMemset(counter, 0, sizeof wrong));
    count_wrong<<<cuda::ceil_div(size_t(m) * n, 256), 256>>>(a_values, b_values, *this, counter);
    must(cudaGetLastError());
    must(cudaMemcpy(&wrong, counter, sizeof wrong, cudaMemcpyDeviceToHost));
    must(cudaFree(counter));
    return wrong;
  }

private:
  static bf16* random_matrix(size_t count, uint32_t seed) {
    bf16* values = nullptr;
    must(cudaMalloc(&values, count * sizeof(bf16)));
    randomise<<<cuda::ceil_div(count, 256), 256>>>(values, count, seed);
    return values;
  }
};

inline bool check_size(dim3 block, int m, int n, int k, unsigned clusters) {
  const random_problem p(m, n, k);
  launch(p, clusters, block);
  const unsigned wrong = p.wrong_elements();
  std::printf("%d x %d x %d, %u clusters of %ux%u blocks: %u wrong\n", m, n, k, clusters, block.x,
              block.y, wrong);
  return wrong == 0;
}

// Few clusters, so that each takes several tiles and goes round its rings several times.
inline bool check(dim3 block) {
  const bool whole = check_size(block, 512, 768, 384, 2);
  const bool ragged = check_size(block, 601, 520, 328, 2);
  const bool tiny = check_size(block, 1, 8, 8, 2); // one stage, and an idle cluster
  return whole && ragged && tiny;
}

#endif // CUDA_WARP_EXAMPLES_GEMM_CHECK_CUH

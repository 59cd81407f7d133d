// Times examples/gemm_sm90.cu against the same kernel written by hand, and against cuBLAS.

#define GEMM_WITHOUT_MAIN
#include "../../examples/gemm_sm90.cu"
#include "gemm_by_hand.cuh"
#include "timing.cuh"
#include <functional>

#if __has_include(<cublas_v2.h>)
#  include <cublas_v2.h>

namespace
{
struct contender
{
  const char* name;
  std::function<void()> run;
  std::vector<float> samples{};
};

// cuBLAS is column-major, so it computes the transpose: B A^T.
void with_cublas(cublasHandle_t cublas, const random_problem& p)
{
  const float one  = 1;
  const float zero = 0;
  must(cublasGemmEx(cublas,
                    CUBLAS_OP_T,
                    CUBLAS_OP_N,
                    p.n,
                    p.m,
                    p.k,
                    &one,
                    p.b_values,
                    CUDA_R_16BF,
                    p.k,
                    p.a_values,
                    CUDA_R_16BF,
                    p.k,
                    &zero,
                    p.c,
                    CUDA_R_16BF,
                    p.n,
                    CUBLAS_COMPUTE_32F,
                    CUBLAS_GEMM_DEFAULT));
}

// Interleaved and in rotating order, so that a change of clock speed reaches all alike.
void take_samples(std::vector<contender>& contenders)
{
  constexpr unsigned repeats  = 101;
  constexpr unsigned launches = 10;
  for (unsigned repeat = 0; repeat < repeats; ++repeat)
  {
    for (unsigned turn = 0; turn < contenders.size(); ++turn)
    {
      contender& next = contenders[(repeat + turn) % contenders.size()];
      next.run(); // keeps the GPU busy while the timed launches are queued
      const float total = milliseconds_of([&] {
        for (unsigned launch = 0; launch < launches; ++launch)
        {
          next.run();
        }
      });
      next.samples.push_back(total / launches);
    }
  }
}

// The median over the repeats, each of which is compared within itself.
float speed_ratio(const contender& own, const contender& other)
{
  std::vector<float> ratios(own.samples.size());
  std::transform(other.samples.begin(), other.samples.end(), own.samples.begin(), ratios.begin(), std::divides<>{});
  return median(ratios);
}

void compare(cublasHandle_t cublas, int size, unsigned clusters)
{
  const random_problem p(size, size, size);
  constexpr size_t bytes = sizeof(by_hand::shared_memory);
  must(cudaFuncSetAttribute(by_hand::gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const auto blas = [&] {
    with_cublas(cublas, p);
  };
  const auto hand = [&] {
    by_hand::gemm<<<clusters * cluster_blocks, by_hand::threads, bytes>>>(p);
  };
  const auto flat = [&] {
    launch(p, clusters, dim3(threads));
  };
  const auto rows = [&] {
    launch(p, clusters, dim3(32, threads / 32));
  };
  std::vector<contender> contenders{
      {"cuBLAS", blas}, {"by hand", hand}, {"library 288x1", flat}, {"library 32x9", rows}};

  for (const contender& each : contenders)
  {
    p.clear();
    each.run();
    expect(p.wrong_elements() == 0, each.name, "the product is right");
  }
  take_samples(contenders);
  for (const contender& each : contenders)
  {
    const float time = median(each.samples);
    std::printf("%5d  %-14s %8.4f %8.0f %10.3f %10.3f\n",
                size,
                each.name,
                time,
                2e-9 * size * size * size / time,
                speed_ratio(each, contenders[0]),
                speed_ratio(each, contenders[1]));
  }
}
} // namespace

int main()
{
  const cudaDeviceProp gpu = require_gpu(9);
  cublasHandle_t cublas    = nullptr;
  must(cublasCreate(&cublas));
  std::printf("%s\n size  kernel               ms  TFLOP/s  of cuBLAS    of hand\n", gpu.name);
  for (const int size : {2048, 4096, 8192})
  {
    compare(cublas, size, gpu.multiProcessorCount / cluster_blocks);
  }
  must(cublasDestroy(cublas));
  return finish();
}
#else
int main()
{
  skip("cuBLAS is not installed");
}
#endif

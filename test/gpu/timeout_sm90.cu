// A pipeline that is stuck says which barriers its roles wait for, and traps.

#undef NDEBUG
#define CUDA_WARP_WAIT_TIMEOUT_MS 200

#include "harness.cuh"
#include <algorithm>
#include <cuda_warp/pipeline.cuh>
#include <unistd.h>

namespace
{
using namespace cuda_warp;

// In block 1, warp 2 stops releasing in round 4. So the producer cannot start round 7, for which warp 1 waits.
__global__ void stops_releasing()
{
  __shared__ group_storage<sized_groups<1, 2>> groups;
  __shared__ pipeline_storage<int, 3, by_threads<0>, by_threads<1>> storage;
  const group team(groups);
  pipeline ring(storage, team);
  for (int round = 0; round < 8; ++round)
  {
    if (team.rank() == 0)
    {
      (void) ring.producer_acquire();
      ring.producer_commit();
    }
    else
    {
      (void) ring.consumer_wait();
      if (blockIdx.x == 0 || team.unit_rank() == 0 || round < 4)
      {
        ring.consumer_release();
      }
      else if (round == 6)
      {
        return;
      }
    }
  }
}

// What the kernel prints, and how it ends.
std::string output_of_launch(cudaError_t& status)
{
  int ends[2];
  const int terminal = dup(STDOUT_FILENO);
  expect(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0, "host", "the output is redirected");
  stops_releasing<<<2, dim3(16, 6)>>>();
  status = cudaDeviceSynchronize();
  std::fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  close(ends[1]);

  std::string output(4096, '\0');
  output.resize(std::max<ssize_t>(read(ends[0], output.data(), output.size()), 0));
  return output;
}
} // namespace

int main()
{
  require_gpu(9);
  cudaError_t status       = cudaSuccess;
  const std::string output = output_of_launch(status);
  std::printf("%s", output.c_str());

  expect(status == cudaErrorLaunchFailure, cudaGetErrorName(status), "the kernel traps");
  for (const char* line : {"block (1,0,0), group 0 (producer), warp 0: timed out on phase 1 of empty[1] at shared 0x",
                           "block (1,0,0), group 1 (consumer), warp 1: timed out on phase 2 of full[1] at shared 0x"})
  {
    expect(output.find(line) != std::string::npos, line, "is printed");
  }
  expect(std::count(output.begin(), output.end(), '\n') == 2, "output", "one line for each stuck warp");
  return finish();
}

// Faulty on purpose: guards built from threadIdx.x alone work in a 128x1 block and fail in a 32x4 block.
// The linter must flag each line marked "control".

#include "bounded_wait.cuh"
#include "harness.cuh"
#include <algorithm>

namespace
{
constexpr unsigned blocks  = 200;
constexpr unsigned threads = 128;

__global__ void x_only_init(unsigned* completed)
{
  __shared__ cuda::std::uint64_t barrier;
  // Staggered rows make the race show on every run.
  __nanosleep(2000 * threadIdx.y);
  if (threadIdx.x == 0) // control
  {
    cuda::ptx::mbarrier_init(&barrier, cuda_warp::thread_count());
    cuda::ptx::mbarrier_arrive(&barrier);
  }
  __syncthreads();
  if (threadIdx.x != 0)
  {
    cuda::ptx::mbarrier_arrive(&barrier);
  }
  atomicAdd(&completed[blockIdx.x], phase_completes(&barrier, 0) ? 1 : 0);
}

__global__ void x_only_sum(const unsigned* items, unsigned* sums)
{
  __shared__ unsigned partials[threads / 32];
  if (cuda_warp::thread_id() < threads / 32)
  {
    partials[cuda_warp::thread_id()] = 0;
  }
  __syncthreads();

  unsigned sum = items[cuda_warp::thread_id()];
  for (unsigned offset = 16; offset > 0; offset /= 2)
  {
    sum += __shfl_down_sync(~0u, sum, offset);
  }
  if (threadIdx.x % 32 == 0)
  {
    partials[threadIdx.x / 32] = sum; // control
  }
  __syncthreads();
  if (cuda_warp::is_block_leader())
  {
    sums[blockIdx.x] = partials[0] + partials[1] + partials[2] + partials[3];
  }
}

unsigned count_wrong(const device_buffer<unsigned>& results)
{
  const std::vector<unsigned> values = results.read();
  return blocks - std::count(values.begin(), values.end(), threads);
}

template <class Shape>
void check(Shape shape, bool goes_wrong)
{
  const device_buffer<unsigned> ones(std::vector<unsigned>(threads, 1));
  const device_buffer<unsigned> completed(blocks);
  const device_buffer<unsigned> sums(blocks);
  x_only_init<<<blocks, dims(shape)>>>(completed.data());
  x_only_sum<<<blocks, dims(shape)>>>(ones.data(), sums.data());

  const std::string name = name_of(Shape::extents());
  const unsigned stuck   = count_wrong(completed);
  const unsigned wrong   = count_wrong(sums);
  std::printf("%s: of %u blocks, %u never complete the phase and %u get the sum wrong; 128 ones sum to %u\n",
              name.c_str(),
              blocks,
              stuck,
              wrong,
              sums.read()[0]);
  expect((stuck != 0) == goes_wrong, name, "x-only initialisation");
  expect((wrong != 0) == goes_wrong, name, "x-only partial sums");
}
} // namespace

int main()
{
  require_gpu();
  check(cuda_warp::block_shape<128>{}, false);
  check(cuda_warp::block_shape<32, 4>{}, true);
  return finish();
}

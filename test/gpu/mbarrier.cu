// One thread initialises a barrier, whatever the block's shape.

#include "bounded_wait.cuh"
#include "harness.cuh"
#include <algorithm>
#include <cuda_warp/mbarrier.cuh>

namespace
{
constexpr unsigned blocks = 8;

// The initialising thread arrives at once: a second initialisation would erase that arrival.
template <unsigned Initialiser>
__global__ void raw_barrier(unsigned* completed)
{
  __shared__ cuda::std::uint64_t barrier;
  const bool initialises = cuda_warp::thread_id() == Initialiser;
  cuda_warp::init_by(Initialiser, &barrier, cuda_warp::thread_count());
  // Without this, racecheck warns of a race between one thread's own initialisation and arrival.
  __syncwarp(cuda_warp::lane_mask());
  if (initialises)
  {
    cuda::ptx::mbarrier_arrive(&barrier);
  }
  __syncthreads();
  if (!initialises)
  {
    cuda::ptx::mbarrier_arrive(&barrier);
  }
  atomicAdd(&completed[blockIdx.x], phase_completes(&barrier, 0) ? 1 : 0);
  __syncthreads();
  cuda_warp::inval_by(Initialiser, &barrier);
}

// Each thread reads what its neighbour wrote before the barrier.
template <unsigned Initialiser>
__global__ void library_barrier(unsigned* completed)
{
  using barrier_type = cuda::barrier<cuda::thread_scope_block>;
  // Clang rejects a __shared__ cuda::barrier, which has a constructor.
  __shared__ cuda::std::uint64_t bytes;
  __shared__ unsigned values[cuda_warp::max_block_threads];
  auto* barrier = reinterpret_cast<barrier_type*>(&bytes);
  cuda_warp::init_by(Initialiser, barrier, cuda_warp::thread_count());
  __syncthreads();

  const unsigned own       = cuda_warp::thread_id();
  const unsigned neighbour = cuda_warp::thread_count() - 1 - own;
  values[own]              = own + blockIdx.x;
  barrier->arrive_and_wait();
  atomicAdd(&completed[blockIdx.x], values[neighbour] == neighbour + blockIdx.x ? 1 : 0);
  __syncthreads();
  cuda_warp::inval_by(0, barrier);
}

void expect_all_threads(const device_buffer<unsigned>& completed, cuda_warp::xyz block, const char* what)
{
  const std::vector<unsigned> counts = completed.read();
  expect(std::count(counts.begin(), counts.end(), cuda_warp::threads_in(block)) == blocks, name_of(block), what);
}

template <unsigned Initialiser, class Shape>
void check(Shape shape)
{
  const device_buffer<unsigned> raw(blocks);
  raw_barrier<Initialiser><<<blocks, dims(shape)>>>(raw.data());
  expect_all_threads(raw, Shape::extents(), "a raw barrier completes");

  const device_buffer<unsigned> library(blocks);
  library_barrier<Initialiser><<<blocks, dims(shape)>>>(library.data());
  expect_all_threads(library, Shape::extents(), "a cuda::barrier completes");
}
} // namespace

int main()
{
  require_gpu();
  for_each_shape([](auto shape) {
    check<0>(shape);
    check<cuda_warp::threads_in(decltype(shape)::extents()) - 1>(shape);
  });
  return finish();
}

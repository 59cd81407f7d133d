// Times cuda_warp::reduce against cub::BlockReduce over the same threads and the same items.

#include "harness.cuh"
#include "timing.cuh"
#include <cub/block/block_reduce.cuh>
#include <cuda_warp/reduce.cuh>

namespace
{
constexpr unsigned items_per_thread = 4;
constexpr unsigned streamed_items   = 1u << 28;
constexpr unsigned resident_threads = 2048;

//! Each block sums `tiles` tiles. A stride of 0 makes every tile a hit in the L1 cache.
struct workload
{
  const char* name;
  unsigned blocks, tiles, stride;
};

template <class T>
struct alignas(16) thread_items
{
  T values[items_per_thread];
};

template <unsigned Threads, class T>
__device__ thread_items<T> load(const thread_items<T>* input, workload work, unsigned tile)
{
  return input[(blockIdx.x * work.tiles + tile) * work.stride * Threads + threadIdx.x];
}

// The first tile is loaded before either library is set up, so that its latency hides the set-up.
template <unsigned Threads, class T, class Reduce>
__device__ void sum_tiles(thread_items<T> first, const thread_items<T>* input, T* sums, workload work, Reduce reduce)
{
  T total = reduce(first.values, false);
  for (unsigned tile = 1; tile < work.tiles; ++tile)
  {
    thread_items<T> next = load<Threads>(input, work, tile);
    total += reduce(next.values, true);
  }
  if (threadIdx.x == 0)
  {
    sums[blockIdx.x] = total;
  }
}

template <class T, unsigned Threads>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    with_cub(const thread_items<T>* input, T* sums, workload work)
{
  using block_reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename block_reduce::TempStorage storage;
  const thread_items<T> first = load<Threads>(input, work, 0);
  sum_tiles<Threads>(first, input, sums, work, [&](auto& items, bool is_repeat) {
    // CUB asks for a barrier before its storage is used again.
    if (is_repeat)
    {
      __syncthreads();
    }
    return block_reduce(storage).Sum(items);
  });
}

template <class T, unsigned Threads, class Layout>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    with_group(const thread_items<T>* input, T* sums, workload work)
{
  __shared__ cuda_warp::group_storage<Layout, cuda_warp::block_shape<Threads>, T> storage;
  const thread_items<T> first = load<Threads>(input, work, 0);
  cuda_warp::group group(storage);
  sum_tiles<Threads>(first, input, sums, work, [&](auto& items, bool /*is_repeat*/) {
    return cuda_warp::reduce(group, items, cuda::std::plus<>{}).value_or(T{});
  });
}

template <class T, unsigned Threads>
void compare(const char* type, const device_buffer<thread_items<T>>& input, workload work)
{
  using one_group            = cuda_warp::equal_groups<Threads / cuda_warp::warp_size>;
  constexpr unsigned repeats = 31;
  const device_buffer<T> sums[]{
      device_buffer<T>(work.blocks), device_buffer<T>(work.blocks), device_buffer<T>(work.blocks)};

  // Interleaved, so that a change of clock speed reaches all three alike.
  std::vector<float> cub;
  std::vector<float> group;
  std::vector<float> block;
  for (unsigned repeat = 0; repeat < repeats; ++repeat)
  {
    cub.push_back(milliseconds_of([&] {
      with_cub<T, Threads><<<work.blocks, Threads>>>(input.data(), sums[0].data(), work);
    }));
    group.push_back(milliseconds_of([&] {
      with_group<T, Threads, one_group><<<work.blocks, Threads>>>(input.data(), sums[1].data(), work);
    }));
    block.push_back(milliseconds_of([&] {
      with_group<T, Threads, cuda_warp::whole_block><<<work.blocks, Threads>>>(input.data(), sums[2].data(), work);
    }));
  }
  expect(sums[0].read() == sums[1].read() && sums[0].read() == sums[2].read(), work.name, "the sums agree");
  std::printf("%-10s %-6s %7u %8.3f %11.3f %11.3f\n",
              work.name,
              type,
              Threads,
              median(cub),
              median(group) / median(cub),
              median(block) / median(cub));
}

template <class T, unsigned Threads>
void compare_workloads(const char* type, const device_buffer<thread_items<T>>& input, unsigned multiprocessors)
{
  constexpr unsigned tiles = streamed_items / items_per_thread / Threads;
  compare<T, Threads>(type, input, {"one tile", tiles, 1, 1});
  compare<T, Threads>(type, input, {"16 tiles", tiles / 16, 16, 1});
  compare<T, Threads>(type, input, {"cached", multiprocessors * (resident_threads / Threads), 2048, 0});
}

template <class T>
void compare_sizes(const char* type, unsigned multiprocessors)
{
  std::vector<thread_items<T>> items(streamed_items / items_per_thread);
  for (unsigned index = 0; index < items.size(); ++index)
  {
    items[index] = {{T(index % 3), T(index % 5 == 0), T(1), T(0)}};
  }
  const device_buffer<thread_items<T>> input(items);
  compare_workloads<T, 128>(type, input, multiprocessors);
  compare_workloads<T, 256>(type, input, multiprocessors);
  compare_workloads<T, 512>(type, input, multiprocessors);
}
} // namespace

int main()
{
  const cudaDeviceProp gpu = require_gpu();
  std::printf("%s\nworkload   type   threads   CUB ms   group/CUB   block/CUB\n", gpu.name);
  compare_sizes<int>("int", gpu.multiProcessorCount);
  compare_sizes<float>("float", gpu.multiProcessorCount);
  return finish();
}

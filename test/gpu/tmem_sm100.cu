// Allocates tensor memory, stores to it, loads from it and frees it. Built for sm_100a.

#include "harness.cuh"
#include <cuda_warp/group.cuh>
#include <cuda_warp/tmem.cuh>

namespace
{
using cuda_warp::block_shape;

constexpr unsigned blocks  = 2;
constexpr unsigned columns = 64;

__host__ __device__ constexpr unsigned pattern(unsigned index)
{
  return index * 2654435761u + 1;
}

// Warp w can reach only lanes 32 * (w % 4) and up, so each further warpgroup takes the next column.
__device__ void store_and_load(unsigned base, unsigned* loaded)
{
  const unsigned address = cuda_warp::tmem_warp_address(base) + cuda_warp::warpgroup_id();
  const unsigned index   = blockIdx.x * cuda_warp::thread_count() + cuda_warp::thread_id();
  const unsigned stored[1]{pattern(index)};
  unsigned value[1];
  cuda::ptx::tcgen05_st_32x32b(address, stored);
  cuda::ptx::tcgen05_wait_st();
  cuda::ptx::tcgen05_ld_32x32b(value, address);
  cuda::ptx::tcgen05_wait_ld();
  loaded[index] = value[0];
}

__global__ void by_default_warp(unsigned* loaded)
{
  __shared__ cuda_warp::tmem_slot slot;
  auto memory = cuda_warp::tmem_guard<columns>(slot).alloc();
  store_and_load(memory.address(), loaded);
  cuda::std::move(memory).dealloc().release_permit();
}

template <unsigned Allocator, unsigned Deallocator>
__global__ void by_named_warps(unsigned* loaded)
{
  __shared__ cuda_warp::tmem_slot slot;
  auto memory = cuda_warp::tmem_guard<columns>(slot).alloc_by(Allocator).release_permit();
  store_and_load(memory.address(), loaded);
  cuda::std::move(memory).dealloc_by(Deallocator);
}

__global__ void __cluster_dims__(2, 1, 1) by_block_pair(unsigned* loaded)
{
  __shared__ cuda_warp::tmem_slot slot;
  auto memory = cuda_warp::tmem_guard<columns, 2>(slot).alloc_by(1).release_permit();
  store_and_load(memory.address(), loaded);
  cuda::std::move(memory).dealloc();
}

// The owner starts at warp 1, where a warp's rank in the group does not say which lanes it can reach.
__global__ void by_one_role(unsigned* loaded)
{
  __shared__ cuda_warp::tmem_slot slot;
  __shared__ cuda_warp::group_storage<cuda_warp::sized_groups<1, 4>> storage;
  const cuda_warp::group group(storage);
  if (group.rank() == 1)
  {
    auto memory = cuda_warp::tmem_guard<columns>(slot).owned_by(group).alloc_by(2).release_permit();
    store_and_load(memory.address(), loaded);
    cuda::std::move(memory).dealloc();
  }
}

template <void (*Kernel)(unsigned*), class Shape>
void check(Shape shape, const char* what, unsigned idle_threads = 0)
{
  const device_buffer<unsigned> buffer(blocks * cuda_warp::threads_in(Shape::extents()));
  Kernel<<<blocks, dims(shape)>>>(buffer.data());
  const std::vector<unsigned> loaded = buffer.read();
  for (unsigned index = 0; index < loaded.size(); ++index)
  {
    const bool is_idle = index % cuda_warp::threads_in(Shape::extents()) < idle_threads;
    expect(loaded[index] == (is_idle ? 0 : pattern(index)), name_of(Shape::extents()), what);
  }
}
} // namespace

int main()
{
  require_gpu(10);
  check<by_default_warp>(block_shape<32, 4>{}, "warp 0 allocates");
  check<by_default_warp>(block_shape<256>{}, "warp 0 allocates");
  check<by_default_warp>(block_shape<8, 4, 4>{}, "warp 0 allocates");
  check<by_named_warps<3, 3>>(block_shape<32, 4>{}, "warp 3 allocates");
  check<by_named_warps<3, 1>>(block_shape<8, 4, 4>{}, "another warp frees");
  check<by_block_pair>(block_shape<32, 4>{}, "a pair of blocks allocates");
  check<by_one_role>(block_shape<32, 5>{}, "one role allocates", cuda_warp::warp_size);
  return finish();
}

// Each marked line must fail to compile, with the message beside it.
// clang-format off

#include <cuda_warp/dispatch.cuh>
#include <cuda_warp/reduce.cuh>
#include <cuda_warp/tmem.cuh>

using namespace cuda_warp;

__global__ void tensor_memory(unsigned* out)
{
  __shared__ tmem_slot slot;
  *out = tmem_guard<32>(slot).address(); // error: only an allocated guard has an address
  *out = tmem_guard<64>(slot).alloc().dealloc().address(); // error: only an allocated guard has an address
  tmem_guard<128>(slot).dealloc_by(0); // error: only an allocated guard can be freed
  tmem_guard<256>(slot).alloc().dealloc().dealloc(); // error: only an allocated guard can be freed
  (void) tmem_guard<512>(slot).alloc().alloc(); // error: already holds an allocation
  (void) tmem_guard<32>(slot).release_permit().alloc(); // error: no allocation may follow
  tmem_guard<64>(slot).release_permit().release_permit(); // error: already released
  tmem_guard<32, 2, tmem_state::allocated> forged(slot); // error: a guard starts unallocated
  tmem_guard<16> too_few(slot); // error: 32, 64, 128, 256 or 512 columns
  tmem_guard<96> uneven(slot); // error: 32, 64, 128, 256 or 512 columns
  tmem_guard<1024> too_many(slot); // error: 32, 64, 128, 256 or 512 columns
  tmem_guard<32, 3> three_blocks(slot); // error: cta_group is 1 or 2

  auto memory = tmem_guard<32>(slot).alloc();
  auto copy = memory; // error: deleted function
  memory.dealloc(); // error: cannot be called on an lvalue
}

__global__ void groups()
{
  block_shape<64, 32> too_large; // error: a block holds 1 to 1024 threads
  block_shape<1, 1, 128> too_deep; // error: at most 64 along z
  equal_groups<33> too_wide; // error: a group holds 1 to 32 warps
  sized_groups<2, 0> empty; // error: a group holds 1 to 32 warps
  __shared__ group_storage<sized_groups<4, 1>, block_shape<32, 4>> crowded; // error: too few warps

  __shared__ group_storage<whole_block, launched_shape, float> storage;
  group block(storage);
  (void) reduce(block, 1.0, cuda::std::plus<>{}); // error: third argument of group_storage
  dispatch(block, [](auto, auto) {}); // error: only with a block_shape
}

// Each marked line must fail to compile, with the message beside it.
// clang-format off

#include <cuda_warp/dispatch.cuh>
#include <cuda_warp/load.cuh>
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

__global__ void owners()
{
  __shared__ tmem_slot slot;
  __shared__ group_storage<equal_groups<4>> storage;
  const group team(storage);
  (void) tmem_guard<32>(slot).alloc().owned_by(team); // error: before the first allocation
  (void) tmem_guard<32, 2>(slot).owned_by(team); // error: a pair of blocks
}

struct tile
{
  float box[8][32], halves[2][8][32], thirds[3][4], odd[3];
};

__global__ void pipelines(const float* source, tensor_map<float[4][32]> small, tensor_map<float[8][32]> map)
{
  __shared__ group_storage<sized_groups<1, 4>> groups;
  const group team(groups);

  by_threads<1, 1> twice; // error: each once
  __shared__ pipeline_storage<tile, 2, by_wgmma<1>, by_threads<0>> backwards; // error: cannot fill a stage
  __shared__ pipeline_storage<tile, 2, by_threads<0>, by_threads<1>, 2> remote; // error: only copies fill
  __shared__ pipeline_storage<tile, 2, by_copy<0>, by_threads<1>, 17> wide; // error: 1 to 16 blocks
  cursor<0> nowhere; // error: at least one stage

  __shared__ pipeline_storage<tile, 2, by_copy<0>, by_threads<2>> absent;
  pipeline to_nobody(absent, team); // error: no such group
  __shared__ pipeline_storage<tile, 2, by_copy<0>, by_wgmma<1>> shifted;
  pipeline from_warp_1(shifted, team); // error: whole, aligned warpgroups

  __shared__ pipeline_storage<tile, 2, by_threads<0>, by_threads<1>> plain;
  pipeline by_hand(plain, team);
  load(by_hand, by_hand.producer_acquire().box, source); // error: not by_copy
  by_hand.consumer_release<1>(); // error: leave groups pending

  __shared__ pipeline_storage<tile, 2, by_copy<0>, by_threads<1>, 2> storage;
  pipeline ring(storage, team);
  tile& stage = ring.producer_acquire();
  load(ring, stage.box, map, {0, 0});
  load_multicast(ring, stage.halves, map, {0, 0});
  load(ring, stage.box, small, {0, 0}); // error: no instance of overloaded function
  load(ring, stage.odd, source); // error: a multiple of 16 bytes
  load_multicast(ring, stage.thirds, source); // error: one part for each block
  auto copy = ring; // error: deleted function
}

void maps(const float* matrix, tensor_map<float[512][4]>& tall, tensor_map<float[8][3]>& narrow)
{
  (void) encode(tall, matrix, 512, 4, 4); // error: at most 256 elements
  (void) encode(narrow, matrix, 8, 4, 4); // error: a multiple of 16 bytes
}

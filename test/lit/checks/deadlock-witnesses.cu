// Launches whose witnesses take some finding, as those of attention kernels do.
// RUN: %{coverage} -checks=-cuda-warp-race %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --order < %t
// CHECKED: needs_four_heads long_sequences ragged_sequences shapes_per_lane dispatched shares_of_work
// CHECKED: waits_out_each_mma beyond_the_walk
// UNDECIDED: leaves_on_every_guess needs_related_arguments
#include "pipeline.cuh"
#include <cstdlib>
#include <cuda.h>

struct Params {
  int batch, heads, length, num_sm;
  const int *cu_lengths;
  bool flags[6];
};
struct Shape { int rows, columns; };

// One trip of a ring with one stage. The consumer may keep it.
#define RING uint64_t *full = ready_barrier<0>(1), *empty = ready_barrier<1>(32); int trip = 0
#define TRIP(keeps)                                                                     \
  if (threadIdx.x == 32) await(empty, trip % 2 ^ 1), arrive(full);                      \
  else if (threadIdx.x < 32) { await(full, trip % 2); if (!(keeps)) arrive(empty); }    \
  ++trip

// Two heads would not do, which the author takes for granted.
__global__ void needs_four_heads(Params params) {
  for (int head = 0; head < (threadIdx.x < 32 ? params.heads : params.heads / 4 * 4); ++head) meet(1, 64);
}
__global__ void slips_at_a_later_head(Params params) {
  RING;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  for (int head = 0; head < params.heads; ++head) { TRIP(head == 4); }
}

// The second block of a sequence needs a large size, and as many batches would never end.
template <bool Slips> __device__ void attend(Params params) {
  RING;
  const int tiles = params.batch * params.heads;
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    TRIP(false);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}wait{{s?}} forever
    for (int block = 1; block * 128 < params.length; ++block) { TRIP(Slips && block == 1 && tile + gridDim.x >= tiles); }
  }
}
__global__ void long_sequences(Params params) { attend<false>(params); }
__global__ void slips_in_the_last_tiles(Params params) { attend<true>(params); }

template <bool Slips> __device__ void attend_ragged(const int *cu_lengths) {
  RING;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  // CHECK: note: {{.*}} it hangs with cu_lengths[1] = 12
  for (int row = cu_lengths[blockIdx.x]; row < cu_lengths[blockIdx.x + 1]; ++row) { TRIP(Slips); }
}
__global__ void ragged_sequences(const int *cu_lengths) { attend_ragged<false>(cu_lengths); }
__global__ void slips_in_a_ragged_sequence(const int *cu_lengths) { attend_ragged<true>(cu_lengths); }

// Each lane copies a struct, whose words are guessed whole.
__global__ void shapes_per_lane(const Shape *shapes) {
  RING;
  const Shape own = shapes[threadIdx.x % 32];
  for (int row = 0; row < own.rows; ++row) { TRIP(false); }
}

// A scheduler's table gives each block its share.
struct Share { int begin_request, end_request; };
template <bool Slips> __device__ void work_through(const Share *shares, int requests) {
  RING;
  const Share own = shares[blockIdx.x];
  if (own.begin_request >= requests) return;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  // CHECK: note: {{.*}}shares[0].begin_request = 0
  for (int request = own.begin_request; request < own.end_request; ++request) { TRIP(Slips); }
}
__global__ void shares_of_work(const Share *shares, int requests) { work_through<false>(shares, requests); }
__global__ void slips_in_its_share(const Share *shares, int requests) { work_through<true>(shares, requests); }
__global__ void leaves_on_every_guess(const int *words) {
  RING;
  if (words[0] == words[1]) return;
  TRIP(false);
}

// Two guesses could disagree, but no numbers get these roles past each other.
__global__ void each_waits_for_the_other(const int *left, const int *right) {
  uint64_t *done = ready_barrier<0>(1), *first = ready_barrier<1>(1), *second = ready_barrier<2>(1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  if (threadIdx.x == 1) await(done);
  if (threadIdx.x == 32 && *left + *right > 0) await(first), arrive(second);
  if (threadIdx.x == 64 && *left + *right > 0) await(second), arrive(first);
}

// One barrier serves copies and multiplies in turn. A warp that waits for a multiply wakes before the next copy lands.
__global__ void waits_out_each_mma(const int *in) {
  __shared__ alignas(16) int tile[4];
  uint64_t *barrier = ready_barrier(1);
  for (int trip = 0; trip < 4; ++trip) {
    if (threadIdx.x == 0) expect(barrier, 16), bulk_copy(tile, in, barrier);
    await(barrier, 0);
    if (threadIdx.x == 0)
      asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"r"(shared_address(barrier)));
    await(barrier, 1);
  }
}

// Each of the 64 arms has checks of its own, and gives the parameters to unseen code.
template <int Bits> __device__ void dispatched_body(int length) {
  RING;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  for (int block = 0; block < length; ++block) { TRIP(Bits == 0); }
}
template <int Bits> __global__ void dispatched(int length) { dispatched_body<Bits>(length); }
__global__ void slips_in_the_last_arm(int length) { dispatched_body<0>(length); }
int status();
void prepare(Params &);
template <int Depth, int Bits> void dispatch(Params &params) {
  if constexpr (Depth == 6) {
    for (int check = 0; check < 3; ++check)
      if (status()) exit(1);
    if constexpr (Bits) dispatched<Bits><<<1, 64>>>(params.length), prepare(params);
    else slips_in_the_last_arm<<<1, 64>>>(params.length);
  } else if (params.flags[Depth]) {
    dispatch<Depth + 1, Bits * 2 + 1>(params);
  } else {
    dispatch<Depth + 1, Bits * 2>(params);
  }
}
void launch_by_flags(Params &params) { dispatch<0, 0>(params); }

// No walk from an outermost caller gets here, so nothing says how the arguments are related.
__global__ void beyond_the_walk(int length) { dispatched_body<1>(length); }
__global__ void needs_related_arguments(int rows, int pairs) {
  for (int trip = threadIdx.x < 32 ? rows : 2 * pairs; trip > 0; --trip) meet(1, 64);
}
__global__ void slips_beyond_the_walk(int length) {
  RING;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}wait{{s?}} forever
  for (int block = 0; block < length; ++block) { TRIP(true); }
}
void launch_again(int length) {
  beyond_the_walk<<<1, 64>>>(length);
  needs_related_arguments<<<1, 64>>>(length * 2, length);
  slips_beyond_the_walk<<<1, 64>>>(length);
  if (status()) launch_again(length + 1);
}

// CUTLASS looks the encoder up, and a release build goes on whether or not it is found.
__global__ void box_of_a_release_build(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) float tile[256];
  uint64_t *barrier = ready_barrier(1);
  if (threadIdx.x == 0) {
    expect(barrier, sizeof tile);
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], [%2];"
                 ::"r"(shared_address(tile)), "l"(&map), "r"(shared_address(barrier)));
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 512 of the 1024 bytes
  await(barrier);
}
void launch_with_map(float *vector) {
  CUtensorMap map{};
  void *encode;
  cudaDriverEntryPointQueryResult found;
  const uint64_t size[] = {1024}, stride[] = {0};
  const uint32_t box[] = {128}, step[] = {1};
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault, &found);
  if (found == cudaDriverEntryPointSuccess)
    reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
        &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1, vector, size, stride, box, step, CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  box_of_a_release_build<<<1, 32>>>(map);
}

void launch(Params params, const int *offsets, const Shape *shapes, const Share *shares, const int *more) {
  needs_four_heads<<<1, 64>>>(params);
  slips_at_a_later_head<<<1, 64>>>(params);
  long_sequences<<<params.num_sm, 64>>>(params);
  slips_in_the_last_tiles<<<params.num_sm, 64>>>(params);
  ragged_sequences<<<1, 64>>>(offsets);
  slips_in_a_ragged_sequence<<<1, 64>>>(offsets);
  shapes_per_lane<<<1, 64>>>(shapes);
  shares_of_work<<<1, 64>>>(shares, params.length);
  slips_in_its_share<<<1, 64>>>(shares, params.length);
  leaves_on_every_guess<<<1, 64>>>(more);
  each_waits_for_the_other<<<1, 96>>>(offsets, more);
  waits_out_each_mma<<<1, 64>>>(more);
}

// Launches whose witnesses take some finding, as those of attention kernels do.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --order < %t
// CHECKED: needs_four_heads long_sequences ragged_sequences shapes_per_lane dispatched
#include "pipeline.cuh"
#include <cstdlib>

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

void launch(Params params, const int *offsets, const Shape *shapes) {
  needs_four_heads<<<1, 64>>>(params);
  slips_at_a_later_head<<<1, 64>>>(params);
  long_sequences<<<params.num_sm, 64>>>(params);
  slips_in_the_last_tiles<<<params.num_sm, 64>>>(params);
  ragged_sequences<<<1, 64>>>(offsets);
  slips_in_a_ragged_sequence<<<1, 64>>>(offsets);
  shapes_per_lane<<<1, 64>>>(shapes);
}

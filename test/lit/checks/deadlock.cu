// Pipelines within one block that hang, and their look-alikes that end.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s --order < %t
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s
// CHECKED: ring_that_ends lanes_of_one_warp peek_then_wait polls_two_barriers tile_through_memory tokens
// CHECKED: whole_tiles drops_out copies_arrive registers_add_up frees_then_allocates watches_the_mma
// CHECKED: watches_the_wgmma
// UNDECIDED: gives_up_polling flag_orders_the_wait helper_without_body two_loaded_counts
// UNDECIDED: count_from_the_caller bytes_from_the_caller threads_from_the_caller
#include "pipeline.cuh"

enum Slip { None, NoRelease, Bytes, Parity, NoBackPressure };
template <Slip Made> __device__ void ring(const int *in, int tiles) {
  __shared__ alignas(16) int tile[2][4];
  __shared__ struct { uint64_t full[2], empty[2]; } bars;
  if (threadIdx.x == 0)
    for (int stage = 0; stage < 2; ++stage) {
      initialize(&bars.full[stage], 1);
      initialize(&bars.empty[stage], 64);
    }
  __syncthreads();
  for (int trip = 0; trip < tiles; ++trip) {
    const int stage = trip % 2, lap = trip / 2 % 2;
    if (threadIdx.x == 64) {
      // CHECK: :[[@LINE+3]]:30: warning: thread 64 waits forever for phase 0 of 'bars.empty[0]', which has 0 of 64 arrivals [cuda-warp-deadlock]
      // CHECK: note: it is initialised here; nothing arrives at it
      // CHECK: note: launched with blocks of 96x1x1; it hangs with tiles = 3, and ends with tiles = 2
      if (Made == NoRelease) await(&bars.empty[stage], lap ^ 1);
      // CHECK: :[[@LINE+2]]:32: warning: thread 64 waits forever for phase 0 of 'bars.empty[0]', which has 0 of 64 arrivals
      // CHECK: note: warps 0-1 would supply it here, but cannot get this far
      else if (Made == Parity) await(&bars.empty[stage], lap);
      else if (Made != NoBackPressure) await(&bars.empty[stage], lap ^ 1);
      else if (trip) await(&bars.full[stage ^ 1], (trip - 1) / 2 % 2);
      expect(&bars.full[stage], Made == Bytes ? 32 : 16);
      bulk_copy(tile[stage], in + 4 * trip, &bars.full[stage]);
    } else if (threadIdx.x < 64) {
      // CHECK: :[[@LINE+1]]:26: warning: warps 0-1 wait forever for phase 0 of 'bars.full[0]', which has 1 of 1 arrival, and 16 of the 32 bytes that it expects
      if (Made == Bytes) await(&bars.full[stage], lap);
      // CHECK: :[[@LINE+1]]:40: warning: if warp 0 falls behind, warp 0 waits forever for phase {{[0-9]+}} of 'bars.full
      else if (Made == NoBackPressure) await(&bars.full[stage], lap);
      else await(&bars.full[stage], lap);
      if (Made != NoRelease && Made != NoBackPressure) arrive(&bars.empty[stage]);
    }
  }
}
__global__ void ring_that_ends(const int *in, int tiles) { ring<None>(in, tiles); }
__global__ void never_released(const int *in, int tiles) { ring<NoRelease>(in, tiles); }
__global__ void too_many_bytes(const int *in, int tiles) { ring<Bytes>(in, tiles); }
__global__ void wrong_parity(const int *in, int tiles) { ring<Parity>(in, tiles); }
__global__ void consumer_is_lapped(const int *in) { ring<NoBackPressure>(in, 8); }

__global__ void lanes_of_one_warp() {
  uint64_t *barrier = ready_barrier(1);
  if (threadIdx.x == 0) await(barrier);
  if (threadIdx.x == 1) arrive(barrier);
}
__global__ void lanes_meet_first() {
  uint64_t *barrier = ready_barrier(1);
  // CHECK: :[[@LINE+1]]:25: warning: thread 0 waits forever for phase 0 of 'barrier'
  if (threadIdx.x == 0) await(barrier);
  __syncwarp();
  if (threadIdx.x == 1) arrive(barrier);
}

__global__ void peek_then_wait() {
  uint64_t *barrier = ready_barrier(64);
  arrive(barrier);
  if (!peek(barrier, 0)) await(barrier);
  peek(barrier, 1);
}
__global__ void polls_two_barriers() {
  uint64_t *idle = ready_barrier<0>(1), *busy = ready_barrier<1>(32);
  if (threadIdx.x < 32) while (!peek(idle, 0) && !peek(busy, 0)) {}
  else arrive(busy);
}
__global__ void gives_up_polling() {
  uint64_t *idle = ready_barrier(1);
  for (int tries = 0; tries < 100000 && !peek(idle, 0);) ++tries;
}

__global__ void tile_through_memory(int tiles) {
  __shared__ int next;
  for (int tile = 0;; ++tile) {
    if (threadIdx.x == 0) next = tile < tiles ? tile : -1;
    meet(1, 64);
    if (threadIdx.x < 32 ? tile == tiles : next == -1) return;
    meet(2, 64);
  }
}
__global__ void misses_the_last_tile(int tiles) {
  __shared__ int next;
  for (int tile = 0;; ++tile) {
    if (threadIdx.x == 0) next = tile < tiles ? tile : -1;
    meet(1, 64);
    if (threadIdx.x < 32 ? tile == tiles : next == -2) return;
    // CHECK: :[[@LINE+1]]:5: warning: warp 1 waits forever at barrier 2, which has 32 of 64 threads
    meet(2, 64);
  }
}

__device__ uint64_t arrive_for_token(uint64_t *barrier) {
  uint64_t token;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(shared_address(barrier)));
  return token;
}
__device__ void await_token(uint64_t *barrier, uint64_t token) {
  asm volatile("{ .reg .pred p; again: mbarrier.test_wait.shared.b64 p, [%0], %1; @!p bra again; }"
               ::"r"(shared_address(barrier)), "l"(token));
}
__global__ void tokens() {
  uint64_t *barrier = ready_barrier(64);
  for (int round = 0; round < 4; ++round) await_token(barrier, arrive_for_token(barrier));
}
__global__ void stale_token() {
  uint64_t *barrier = ready_barrier(64), first = arrive_for_token(barrier);
  await_token(barrier, first);
  await_token(barrier, arrive_for_token(barrier));
  // CHECK: :[[@LINE+1]]:3: warning: warps 0-1 wait forever for phase 2 of 'barrier'
  await_token(barrier, first);
}

// The two sides agree only on whole tiles, which is all that the author passes.
__global__ void whole_tiles(int size) {
  if (threadIdx.x < 32) for (int tile = 0; tile < size / 128; ++tile) meet(1, 64);
  else for (int done = 0; done < size; done += 128) meet(1, 64);
}
__global__ void hangs_in_one_mode(int mode) {
  uint64_t *barrier = ready_barrier(64);
  if (mode != 2 || threadIdx.x < 32) arrive(barrier);
  // CHECK: :[[@LINE+2]]:3: warning: warps 0-1 wait forever for phase 0 of 'barrier', which has 32 of 64 arrivals
  // CHECK: it hangs with mode = 2
  await(barrier);
}
__global__ void hangs_on_a_flag(const int *flag) {
  uint64_t *barrier = ready_barrier(64);
  if (*flag || threadIdx.x < 32) arrive(barrier);
  // CHECK: :[[@LINE+2]]:3: warning: warps 0-1 wait forever
  // CHECK: it hangs with 0 for the data that it tests
  await(barrier);
}
__global__ void two_loaded_counts(const int *counts, const int *bounds) {
  for (int trip = threadIdx.x < 32 ? *counts : bounds[1] - bounds[0]; trip > 0; --trip) meet(1, 64);
}

__global__ void count_from_the_caller(int count) {
  uint64_t *barrier = ready_barrier(count);
  arrive(barrier);
  await(barrier);
}
__global__ void bytes_from_the_caller(const int *in, int bytes) {
  __shared__ alignas(16) int tile[4];
  uint64_t *barrier = ready_barrier(1);
  if (threadIdx.x == 0) expect(barrier, bytes), bulk_copy(tile, in, barrier);
  await(barrier);
}
__global__ void threads_from_the_caller(int threads) { meet(1, threads); }

__global__ void drops_out() {
  uint64_t *barrier = ready_barrier(64);
  if (threadIdx.x >= 32) {
    asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(shared_address(barrier)));
    return;
  }
  for (int round = 0; round < 3; ++round) await_token(barrier, arrive_for_token(barrier));
}
__global__ void copies_arrive() {
  uint64_t *barrier = ready_barrier(64);
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(barrier)));
  await(barrier);
}
__global__ void copies_add_nothing() {
  uint64_t *barrier = ready_barrier(64);
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(shared_address(barrier)));
  // CHECK: :[[@LINE+1]]:3: warning: warps 0-1 wait forever for phase 0 of 'barrier', which has 0 of 64 arrivals
  await(barrier);
}

__global__ void flag_orders_the_wait() {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  uint64_t *barrier = ready_barrier(1);
  if (threadIdx.x == 0) {
    arrive(barrier);
    while (!flag) {}
    arrive(barrier);
  } else if (threadIdx.x >= 32) {
    for (int turn = 0; turn < 4; ++turn) meet(1, 32);
    await(barrier);
    flag = 1;
  }
}
__device__ void arrive_elsewhere(uint64_t *barrier);
__global__ void helper_without_body() {
  uint64_t *barrier = ready_barrier(64);
  arrive_elsewhere(barrier);
  await(barrier);
}

template <int More> __device__ void share_registers() {
  if (threadIdx.x < 128) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
  // CHECK: :[[@LINE+1]]:8: warning: {{.*}} forever for 240 registers a thread, with only {{[0-9]+}} left in the block's pool
  else asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(More));
}
__global__ void __launch_bounds__(384) registers_add_up() { share_registers<232>(); }
__global__ void __launch_bounds__(384) registers_run_out() { share_registers<240>(); }

template <int Columns> __device__ void allocate_columns() {
  __shared__ uint32_t slot;
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;" ::"r"(shared_address(&slot)), "n"(Columns));
}
__global__ void frees_then_allocates() {
  allocate_columns<512>();
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 0, 512;");
  allocate_columns<32>();
  release();
}
__global__ void columns_run_out() {
  allocate_columns<512>();
  // CHECK: :[[@LINE+1]]:3: warning: warp 0 waits forever for 32 columns of tensor memory, with only 0 free
  allocate_columns<32>();
}
__global__ void watches_the_mma() {
  uint64_t *barrier = ready_barrier(1);
  for (int tile = 0; tile < 4; ++tile) {
    if (threadIdx.x == 0)
      asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(shared_address(barrier)));
    await(barrier, tile % 2);
  }
}
__global__ void watches_the_wgmma() {
  uint64_t *barrier = ready_barrier(128);
  for (int tile = 0; tile < 4; ++tile) {
    if (threadIdx.x < 128) {
      asm volatile("wgmma.wait_group.sync.aligned 0;");
      arrive(barrier);
    }
    await(barrier, tile % 2);
  }
}

void launch(const int *in, const int *more, int n) {
  ring_that_ends<<<1, 96>>>(in, n);
  never_released<<<1, 96>>>(in, n);
  too_many_bytes<<<1, 96>>>(in, n);
  wrong_parity<<<1, 96>>>(in, n);
  consumer_is_lapped<<<1, 96>>>(in);
  lanes_of_one_warp<<<1, 32>>>();
  lanes_meet_first<<<1, 32>>>();
  peek_then_wait<<<1, 64>>>();
  polls_two_barriers<<<1, 64>>>();
  gives_up_polling<<<1, 32>>>();
  tile_through_memory<<<1, 64>>>(n);
  misses_the_last_tile<<<1, 64>>>(n);
  tokens<<<1, 64>>>();
  stale_token<<<1, 64>>>();
  whole_tiles<<<1, 64>>>(n);
  hangs_in_one_mode<<<1, 64>>>(n);
  hangs_on_a_flag<<<1, 64>>>(in);
  two_loaded_counts<<<1, 64>>>(in, more);
  count_from_the_caller<<<1, 64>>>(n);
  bytes_from_the_caller<<<1, 64>>>(in, n);
  threads_from_the_caller<<<1, 64>>>(n);
  drops_out<<<1, 64>>>();
  copies_arrive<<<1, 64>>>();
  copies_add_nothing<<<1, 64>>>();
  flag_orders_the_wait<<<1, 64>>>();
  helper_without_body<<<1, 64>>>();
  registers_add_up<<<1, 384>>>();
  registers_run_out<<<1, 384>>>();
  frees_then_allocates<<<1, 32>>>();
  columns_run_out<<<1, 32>>>();
  watches_the_mma<<<1, 64>>>();
  watches_the_wgmma<<<1, 160>>>();
}

#include <cutlass/arch/barrier.h>
#include <cutlass/cluster_launch.hpp>
#include <cutlass/device_kernel.h>

template <int Rows> struct Pipeline {
  struct Params {};
  struct SharedStorage {
    cutlass::arch::ClusterTransactionBarrier full;
  };
  static constexpr int MaxThreadsPerBlock = 128;
  static constexpr int MinBlocksPerMultiprocessor = 1;

  static dim3 get_block_shape() { return dim3(MaxThreadsPerBlock / Rows, Rows, 1); }

  __device__ void operator()(Params const &, char *memory) {
    auto &storage = *reinterpret_cast<SharedStorage *>(memory);
    int warp = cutlass::canonical_warp_idx_sync();
    if (warp == 0 && cute::elect_one_sync()) // guard
      storage.full.init(1);
    __syncthreads();
  }
};

template <class Kernel> void launch() {
  typename Kernel::Params params;
  void *arguments[] = {&params};
  void const *entry = (void const *)cutlass::device_kernel<Kernel>;
  cutlass::ClusterLauncher::launch(dim3(2), dim3(2), Kernel::get_block_shape(),
                                   sizeof(typename Kernel::SharedStorage), nullptr, entry,
                                   arguments);
}

void run() {
  launch<Pipeline<1>>();
  launch<Pipeline<4>>();
}

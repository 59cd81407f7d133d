// What joins the generated kernels, the platform that executes them, and main().

#ifndef CUDA_WARP_TEST_RECORDING_CUH
#define CUDA_WARP_TEST_RECORDING_CUH

#include "inputs.cuh"
#include <vector>

struct entry
{
  unsigned operation, iteration, object, thread;
};

using launcher = void (*)(inputs);

//! `in.data` points to 1024 integers on the host. A GPU ignores `elected_lane`.
std::vector<entry> execute(launcher launch, inputs in, unsigned elected_lane);

struct trial
{
  launcher launch;
  bool reads_inputs;
  //! Whether to run it again with other lanes elected.
  bool varies_election;
};

// Defined beside the generated kernels.
extern const trial trials[];
extern const std::size_t trial_count;

#endif // CUDA_WARP_TEST_RECORDING_CUH

// A place in a ring of stages. Plain arithmetic, which the host can run too.

#ifndef CUDA_WARP_CURSOR_CUH
#define CUDA_WARP_CURSOR_CUH

#include <cuda_warp/linear.cuh>

namespace cuda_warp
{
//! A stage's barriers complete one phase in each lap, so the lap is the phase and its low bit the parity.
template <unsigned Stages>
struct cursor
{
  static_assert(Stages >= 1, "a ring has at least one stage");

  unsigned stage = 0;
  unsigned lap   = 0;

  CUDA_WARP_HOST_DEVICE constexpr void advance()
  {
    if (++stage == Stages)
    {
      stage = 0;
      ++lap;
    }
  }

  //! How often `earlier` must advance to get here.
  [[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned steps_from(cursor earlier) const
  {
    return (lap - earlier.lap) * Stages + stage - earlier.stage;
  }
};
} // namespace cuda_warp

#endif // CUDA_WARP_CURSOR_CUH

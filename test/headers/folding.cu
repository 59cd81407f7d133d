// Each "declared" kernel must compile to the same instructions as its "written" twin.

#include <cuda_warp/linear.cuh>

using flat = cuda_warp::block_shape<256>;

extern "C" __global__ void declared_warp(unsigned* out)
{
  *out = cuda_warp::warp_id(flat{});
}

extern "C" __global__ void written_warp(unsigned* out)
{
  *out = threadIdx.x / 32;
}

extern "C" __global__ void declared_lane(unsigned* out)
{
  *out = cuda_warp::lane_id<flat>();
}

extern "C" __global__ void written_lane(unsigned* out)
{
  *out = threadIdx.x % 32;
}

extern "C" __global__ void CUDA_WARP_BLOCK_SHAPE(256, 1, 1) declared_mask(unsigned* out)
{
  *out = cuda_warp::lane_mask(flat{});
}

extern "C" __global__ void written_mask(unsigned* out)
{
  *out = ~0u;
}

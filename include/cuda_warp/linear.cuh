// Block-linear indices, which are right for a block of any shape.
// Includes nothing, so it also compiles under NVRTC and as plain C++17.

#ifndef CUDA_WARP_LINEAR_CUH
#define CUDA_WARP_LINEAR_CUH

//! Tells cuda-warp-lint the block shape of a kernel whose launch it cannot see. Generates no code.
#if defined(__clang__) && defined(__CUDA__)
#  define CUDA_WARP_BLOCK_SHAPE(x, y, z) __attribute__((annotate("cuda_warp_block_shape", x, y, z)))
#else
#  define CUDA_WARP_BLOCK_SHAPE(x, y, z)
#endif

#if defined(__CUDACC__)
#  define CUDA_WARP_HOST_DEVICE __host__ __device__
#else
#  define CUDA_WARP_HOST_DEVICE
#endif

namespace cuda_warp
{
inline constexpr unsigned warp_size         = 32;
inline constexpr unsigned warpgroup_size    = 128;
inline constexpr unsigned max_block_threads = 1024;

//! A thread's position in its block, or a block's extents.
struct xyz
{
  unsigned x, y, z;
};

//! The order in which the hardware packs threads into warps.
[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned linear_id(xyz thread, xyz block)
{
  return thread.x + block.x * (thread.y + block.y * thread.z);
}

[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned warp_of(unsigned id)
{
  return id / warp_size;
}

[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned lane_of(unsigned id)
{
  return id % warp_size;
}

[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned warpgroup_of(unsigned id)
{
  return id / warpgroup_size;
}

[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned threads_in(xyz block)
{
  return block.x * block.y * block.z;
}

//! Counts a short last warp too.
[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned warps_in(xyz block)
{
  return warp_of(threads_in(block) + warp_size - 1);
}

//! @pre warp < warps_in(block)
[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned lanes_in(unsigned warp, xyz block)
{
  const unsigned threads = threads_in(block);
  return lane_of(threads) == 0 || warp < warp_of(threads) ? warp_size : lane_of(threads);
}

//! @pre warp < warps_in(block)
[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned lane_mask_of(unsigned warp, xyz block)
{
  return ~0u >> (warp_size - lanes_in(warp, block));
}

//! The shape that the kernel was launched with, read at run time.
struct launched_shape
{
  static constexpr bool is_static     = false;
  static constexpr unsigned max_warps = warp_of(max_block_threads);

#if defined(__CUDACC__)
  [[nodiscard]] __device__ static xyz extents()
  {
    return {blockDim.x, blockDim.y, blockDim.z};
  }

  [[nodiscard]] __device__ static xyz position()
  {
    return {threadIdx.x, threadIdx.y, threadIdx.z};
  }
#endif
};

//! A shape known at compile time, which lets the functions below fold.
//! @pre The kernel is launched with exactly this shape.
template <unsigned X, unsigned Y = 1, unsigned Z = 1>
struct block_shape
{
  static_assert(X >= 1 && Y >= 1 && Z >= 1 && Z <= 64 && X <= max_block_threads / Y / Z,
                "a block holds 1 to 1024 threads, and at most 64 along z");

  static constexpr bool is_static     = true;
  static constexpr unsigned max_warps = warps_in({X, Y, Z});

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr xyz extents()
  {
    return {X, Y, Z};
  }

#if defined(__CUDACC__)
  [[nodiscard]] __device__ static xyz position()
  {
    const xyz thread{X > 1 ? threadIdx.x : 0u, Y > 1 ? threadIdx.y : 0u, Z > 1 ? threadIdx.z : 0u};
    __builtin_assume(thread.x < X);
    __builtin_assume(thread.y < Y);
    __builtin_assume(thread.z < Z);
    return thread;
  }
#endif
};

#if defined(__CUDACC__)

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned thread_id(Shape = {})
{
  return linear_id(Shape::position(), Shape::extents());
}

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned warp_id(Shape shape = {})
{
  return warp_of(cuda_warp::thread_id(shape));
}

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned lane_id(Shape shape = {})
{
  return lane_of(cuda_warp::thread_id(shape));
}

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned warpgroup_id(Shape shape = {})
{
  return warpgroup_of(cuda_warp::thread_id(shape));
}

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned thread_count(Shape = {})
{
  return threads_in(Shape::extents());
}

template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned warp_count(Shape = {})
{
  return warps_in(Shape::extents());
}

//! The lanes in the calling thread's warp: fewer than 32 in a short last warp.
template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned lane_count(Shape shape = {})
{
  return lanes_in(cuda_warp::warp_id(shape), Shape::extents());
}

//! The mask that names every lane of the calling thread's warp.
template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned lane_mask(Shape shape = {})
{
  return lane_mask_of(cuda_warp::warp_id(shape), Shape::extents());
}

//! True for one thread of each warp, always the same one. Safe in divergent code.
template <class Shape = launched_shape>
[[nodiscard]] __device__ bool is_warp_leader(Shape shape = {})
{
  return cuda_warp::lane_id(shape) == 0;
}

//! True for one thread of the block, always the same one. Safe in divergent code.
template <class Shape = launched_shape>
[[nodiscard]] __device__ bool is_block_leader(Shape shape = {})
{
  return cuda_warp::thread_id(shape) == 0;
}

#endif // __CUDACC__
} // namespace cuda_warp

#endif // CUDA_WARP_LINEAR_CUH

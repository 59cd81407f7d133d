// Reduces over a group of warps in two stages: within each warp, then across the warps.

#ifndef CUDA_WARP_REDUCE_CUH
#define CUDA_WARP_REDUCE_CUH

#include <cub/warp/warp_reduce.cuh>
#include <cuda/std/cstddef>
#include <cuda/std/optional>
#include <cuda/std/type_traits>
#include <cuda_warp/group.cuh>

namespace cuda_warp
{
namespace detail
{
//! The result is in lane 0.
template <class T, class Operator>
[[nodiscard]] __device__ T reduce_warp(T item, Operator op, unsigned lanes)
{
  // Empty: a whole hardware warp reduces through registers.
  typename ::cub::WarpReduce<T>::TempStorage storage;
  ::cub::WarpReduce<T> warp(storage);
  return lanes == warp_size ? warp.Reduce(item, op) : warp.Reduce(item, op, static_cast<int>(lanes));
}
} // namespace detail

//! Combines one item from each thread, in the order of their ranks, so `op` need only be associative.
//! Calls may follow each other without a `sync()` between them.
//! @return The result in the group's root; nothing in the other threads and in left-over warps.
//! @pre Every thread of the group calls it.
template <class Layout, class Shape, class Value, class T, class Operator>
[[nodiscard]] __device__ ::cuda::std::optional<T> reduce(group<Layout, Shape, Value>& group, const T& item, Operator op)
{
  static_assert(::cuda::std::is_trivially_copyable_v<T>, "items travel between threads as bytes");
  if (!group.is_valid())
  {
    return ::cuda::std::nullopt;
  }

  T* partials = group.template next_partials<T>();
  T result    = detail::reduce_warp(item, op, cuda_warp::lane_count(Shape{}));
  if (cuda_warp::is_warp_leader(Shape{}))
  {
    partials[group.unit_rank()] = result;
  }
  group.sync();
  if (!group.is_root())
  {
    return ::cuda::std::nullopt;
  }

  for (unsigned warp = 1; warp < group.unit_count(); ++warp)
  {
    result = op(result, partials[warp]);
  }
  return result;
}

//! The same for several items a thread: all of a thread's items come before the next thread's.
template <class Layout, class Shape, class Value, class T, ::cuda::std::size_t Count, class Operator>
[[nodiscard]] __device__ ::cuda::std::optional<T>
reduce(group<Layout, Shape, Value>& group, const T (&items)[Count], Operator op)
{
  T own = items[0];
  for (::cuda::std::size_t index = 1; index < Count; ++index)
  {
    own = op(own, items[index]);
  }
  return cuda_warp::reduce(group, own, op);
}
} // namespace cuda_warp

#endif // CUDA_WARP_REDUCE_CUH

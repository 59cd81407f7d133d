// What the kernels of the race oracle need beyond helpers.cuh.
#pragma once
#include "helpers.cuh"

struct alignas(16) Quad {
  int x, y, z, w;
  Quad() = default;
  __device__ explicit Quad(int all) : x(all), y(all), z(all), w(all) {}
  __device__ Quad &operator+=(Quad other) {
    x += other.x;
    y += other.y;
    z += other.z;
    w += other.w;
    return *this;
  }
};
__device__ inline Quad operator+(Quad left, Quad right) {
  return left += right;
}
__device__ inline bool is_set(Quad value) { return value.x != 0; }
template <class T> __device__ bool is_set(T value) { return value != 0; }

template <int Bytes> __device__ void async_copy(void *to, const void *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(smem(to)),
               "l"(from), "n"(Bytes)
               : "memory");
}
__device__ inline void async_commit() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}
template <int Pending> __device__ void async_wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

__device__ inline void bulk_store(void *to, const void *from, uint32_t bytes) {
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
      "r"(smem(from)), "r"(bytes)
      : "memory");
}
__device__ inline void bulk_commit() {
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}
template <int Pending> __device__ void bulk_wait() {
  asm volatile("cp.async.bulk.wait_group %0;" ::"n"(Pending) : "memory");
}
template <int Pending> __device__ void bulk_wait_read() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

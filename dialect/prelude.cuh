// What nvcc has built in and clang's CUDA headers lack. It follows
// __clang_cuda_runtime_wrapper.h, and is only ever parsed.

#ifndef CUDA_WARP_DIALECT_PRELUDE_CUH
#define CUDA_WARP_DIALECT_PRELUDE_CUH

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif

// Clang drops the attribute behind __block_size__((x, y, z)).
#undef __block_size__
#define CUDA_WARP_EXTENTS_(...) __VA_ARGS__
#define __block_size__(shape, ...)                                             \
  __attribute__((annotate("cuda_warp_block_shape", CUDA_WARP_EXTENTS_ shape)))

// Clang declares min and max for device code only.
#define CUDA_WARP_MIN_MAX_(Result, Left, Right)                                \
  static inline Result min(Left a, Right b) {                                  \
    return (Result)a < (Result)b ? (Result)a : (Result)b;                      \
  }                                                                            \
  static inline Result max(Left a, Right b) {                                  \
    return (Result)a > (Result)b ? (Result)a : (Result)b;                      \
  }
#define CUDA_WARP_MIXED_MIN_MAX_(Wide, Narrow)                                 \
  CUDA_WARP_MIN_MAX_(Narrow, Narrow, Narrow)                                   \
  CUDA_WARP_MIN_MAX_(Wide, Wide, Wide)                                         \
  CUDA_WARP_MIN_MAX_(Wide, Wide, Narrow)                                       \
  CUDA_WARP_MIN_MAX_(Wide, Narrow, Wide)
CUDA_WARP_MIXED_MIN_MAX_(unsigned, int)
CUDA_WARP_MIXED_MIN_MAX_(unsigned long, long)
CUDA_WARP_MIXED_MIN_MAX_(unsigned long long, long long)
CUDA_WARP_MIXED_MIN_MAX_(double, float)
#undef CUDA_WARP_MIXED_MIN_MAX_
#undef CUDA_WARP_MIN_MAX_

#if CUDA_VERSION >= 12080
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#endif

#endif

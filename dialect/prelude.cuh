// What nvcc has built in and clang's CUDA headers lack. It follows
// __clang_cuda_runtime_wrapper.h, and is only ever parsed.

#ifndef CUDA_WARP_DIALECT_PRELUDE_CUH
#define CUDA_WARP_DIALECT_PRELUDE_CUH

// Nvcc's cuda_runtime.h brings these in, and code comes to rely on that.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif

// Without this, cooperative groups have clusters under nvcc only.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Clang drops the attribute behind __block_size__((x, y, z)), which may have
// the extents of a cluster as a second tuple.
#undef __block_size__
#define CUDA_WARP_EXTENTS_(...) __VA_ARGS__
#define __block_size__(shape, ...)                                             \
  __attribute__((annotate("cuda_warp_block_shape", CUDA_WARP_EXTENTS_ shape),  \
                 annotate("cuda_warp_block_size" __VA_OPT__(                   \
                     , CUDA_WARP_EXTENTS_ __VA_ARGS__))))                      \
  __VA_OPT__(__attribute__((cluster_dims __VA_ARGS__)))
// A launch of such a kernel may give the grid alone.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = dim3(), size_t,
                                                void *);

// With no extents, they are left to the launch.
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __VA_OPT__(__attribute__((cluster_dims(__VA_ARGS__))))

// Clang does not tell the kinds of lambda apart, so each counts as extended.
#if __cplusplus >= 201402L
template <class T> constexpr bool __cuda_warp_is_lambda() {
  for (const char *Rest = __PRETTY_FUNCTION__; *Rest; ++Rest)
    if (!__builtin_strncmp(Rest, "= (lambda", 9))
      return true;
  return false;
}
#endif
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  __cuda_warp_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  __cuda_warp_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Clang ignores the attribute behind it, and so sees a host variable.
#undef __managed__
#define __managed__ __device__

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
#define CUDA_WARP_TYPED_MIN_MAX_(prefix, Type)                                 \
  static inline Type prefix##min(Type a, Type b) { return min(a, b); }         \
  static inline Type prefix##max(Type a, Type b) { return max(a, b); }
CUDA_WARP_TYPED_MIN_MAX_(u, unsigned)
CUDA_WARP_TYPED_MIN_MAX_(ll, long long)
CUDA_WARP_TYPED_MIN_MAX_(ull, unsigned long long)
#undef CUDA_WARP_TYPED_MIN_MAX_

// Device functions. They reach no instruction that has a contract, so their
// bodies are of no interest. A template yields to any overload that clang has.
template <class = void> __device__ float __tanhf(float);
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T, class U> __device__ void __stcg(T *, U);
template <class T, class U> __device__ void __stcs(T *, U);
template <class T, class U> __device__ void __stwb(T *, U);
template <class = void>
__device__ void *__nv_aligned_device_malloc(size_t, size_t);

template <class T, bool = sizeof(T) == 16 && alignof(T) >= 16>
struct __cuda_warp_wide {};
template <class T> struct __cuda_warp_wide<T, true> {
  typedef T type;
};
#define CUDA_WARP_WIDE_ATOMICS_(scope)                                         \
  template <class T>                                                           \
  __device__ typename __cuda_warp_wide<T>::type atomicCAS##scope(T *, T, T);   \
  template <class T>                                                           \
  __device__ typename __cuda_warp_wide<T>::type atomicExch##scope(T *, T);
CUDA_WARP_WIDE_ATOMICS_()
CUDA_WARP_WIDE_ATOMICS_(_block)
CUDA_WARP_WIDE_ATOMICS_(_system)
#undef CUDA_WARP_WIDE_ATOMICS_

#define CUDA_WARP_PAIR_MATH_(mode)                                             \
  template <class = void> __device__ float2 __fadd2_##mode(float2, float2);    \
  template <class = void> __device__ float2 __fmul2_##mode(float2, float2);    \
  template <class = void>                                                      \
  __device__ float2 __ffma2_##mode(float2, float2, float2);
CUDA_WARP_PAIR_MATH_(rn)
CUDA_WARP_PAIR_MATH_(rz)
CUDA_WARP_PAIR_MATH_(ru)
CUDA_WARP_PAIR_MATH_(rd)
#undef CUDA_WARP_PAIR_MATH_

#if CUDA_VERSION >= 12080
#define CUDA_WARP_ATOMIC_(Result, name)                                        \
  template <class T, class... Rest>                                            \
  __device__ Result __nv_atomic_##name(T *, Rest...);
CUDA_WARP_ATOMIC_(T, fetch_add)
CUDA_WARP_ATOMIC_(T, fetch_sub)
CUDA_WARP_ATOMIC_(T, fetch_and)
CUDA_WARP_ATOMIC_(T, fetch_or)
CUDA_WARP_ATOMIC_(T, fetch_xor)
CUDA_WARP_ATOMIC_(T, fetch_min)
CUDA_WARP_ATOMIC_(T, fetch_max)
CUDA_WARP_ATOMIC_(void, add)
CUDA_WARP_ATOMIC_(void, sub)
CUDA_WARP_ATOMIC_(void, and)
CUDA_WARP_ATOMIC_(void, or)
CUDA_WARP_ATOMIC_(void, xor)
CUDA_WARP_ATOMIC_(void, min)
CUDA_WARP_ATOMIC_(void, max)
CUDA_WARP_ATOMIC_(void, load)
CUDA_WARP_ATOMIC_(T, load_n)
CUDA_WARP_ATOMIC_(void, store)
CUDA_WARP_ATOMIC_(void, store_n)
CUDA_WARP_ATOMIC_(void, exchange)
CUDA_WARP_ATOMIC_(T, exchange_n)
CUDA_WARP_ATOMIC_(bool, compare_exchange)
CUDA_WARP_ATOMIC_(bool, compare_exchange_n)
#undef CUDA_WARP_ATOMIC_
__device__ void __nv_atomic_thread_fence(int, int = 0);

enum __cuda_warp_atomic_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __cuda_warp_thread_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#endif

// Where a declared operator is ambiguous with a built-in one, nvcc takes the
// declared one. There `a % b` is read as `a % __cuda_warp_between % b`.
#if __cplusplus >= 201402L
namespace __cuda_warp {
struct Between {};
template <class L> struct Left {
  const L &value;
};
#define CUDA_WARP_OPERATOR_(op, name)                                          \
  template <class L> constexpr Left<L> operator op(const L &a, Between) {      \
    return {a};                                                                \
  }                                                                            \
  template <class L, class R>                                                  \
  constexpr auto name(const L &a, const R &b, int) -> decltype((a op b)) {     \
    return a op b;                                                             \
  }                                                                            \
  template <class L, class R>                                                  \
  constexpr auto name(const L &a, const R &b, long)                            \
      -> decltype(operator op(a, b)) {                                         \
    return operator op(a, b);                                                  \
  }                                                                            \
  template <class L, class R>                                                  \
  constexpr auto name(const L &a, const R &b, ...)                             \
      -> decltype(a.operator op(b)) {                                          \
    return a.operator op(b);                                                   \
  }                                                                            \
  template <class L, class R>                                                  \
  constexpr auto operator op(Left<L> a, const R &b) {                          \
    return __cuda_warp::name(a.value, b, 0);                                   \
  }
CUDA_WARP_OPERATOR_(+, add)
CUDA_WARP_OPERATOR_(-, subtract)
CUDA_WARP_OPERATOR_(*, multiply)
CUDA_WARP_OPERATOR_(/, divide)
CUDA_WARP_OPERATOR_(%, remainder)
CUDA_WARP_OPERATOR_(==, equal)
CUDA_WARP_OPERATOR_(!=, unequal)
CUDA_WARP_OPERATOR_(<, less)
CUDA_WARP_OPERATOR_(>, greater)
CUDA_WARP_OPERATOR_(<=, at_most)
CUDA_WARP_OPERATOR_(>=, at_least)
CUDA_WARP_OPERATOR_(&, intersect)
CUDA_WARP_OPERATOR_(|, unite)
CUDA_WARP_OPERATOR_(^, toggle)
#undef CUDA_WARP_OPERATOR_
} // namespace __cuda_warp
constexpr __cuda_warp::Between __cuda_warp_between{};
#endif

#endif

"""Code that nvcc accepts and clang does not. In each case the fault must still be found."""

import os
from pathlib import Path

import pytest
from support import ALLOC, ARCH, FAULTY, GUARD, KERNEL, ROOT, UNANALYZED, compile_with_nvcc, launch, lint, marked, write


def in_template(statements, before=""):
    """Clang drops the whole body of a template kernel for one error."""
    return f"""{ALLOC}{before}
template <class T> __global__ void kernel() {{
  {statements}
  if ({GUARD}) // guard
    alloc();
}}
{launch("32, 4", "kernel<int>")}"""


CASES = {
    "shared object with a constructor": in_template(
        "__shared__ Counter counter; counter.value = 1;",
        "struct Counter { int value; __device__ Counter() : value(0) {} };"),
    "extern shared array": in_template("extern __shared__ T pool[]; pool[0] = 0;"),
    "extern shared scalar": in_template("extern __shared__ int first; first = 0;"),
    "version macros": f"#if __CUDACC_VER_MAJOR__ >= 12 && defined(__CUDACC_VER_MINOR__)\n{FAULTY}#endif\n",
    "feature macro": f"#if defined(__CUDA_ARCH_FEAT_SM100_ALL) || !defined(__CUDA_ARCH__)\n{FAULTY}#endif\n",
    "host math without an include": FAULTY + "bool odd(float x) { return isnan(x) || umin(1, 2) > llmax(1, 2); }",
    "ifdef __NVCC__": f"#ifdef __NVCC__\n{FAULTY}#endif\n",
    "asm operands without a comma": in_template('asm volatile("st.shared.b32 [%0], %1;" :: "r"(0) "r"(1));'),
    "register with one percent sign": in_template('unsigned lane; asm("mov.u32 %0, %laneid;" : "=r"(lane));'),
    "operand number out of range": in_template('if constexpr (sizeof(T) == 1) asm("// %3" :: "r"(0));'),
    "missing typename": in_template(
        "Pool pool; pool.take<Traits<T>::type, 2>();",
        "template <class T> struct Traits { using type = T; };\n"
        "struct Pool { template <class T, int> __device__ void take() {}\n"
        "  template <int, class T> __device__ void take() {} };"),
    "missing template": in_template(
        "constexpr bool Async = sizeof(T) > 1; Loader<T> loader; loader.load<Async>(1, 2);",
        "template <class T> struct Loader { template <bool> __device__ void load(int, int) {} };"),
    "pointer cast to 32 bits": in_template("__shared__ T slot; slot = (unsigned)&slot;"),
    "min and max on the host": ALLOC + KERNEL + launch("min(32, 64), max(4u, 2)"),
    "initialised array of variable length": ALLOC + KERNEL + (
        "void run(int n) { int *rows[n] = {nullptr}, sizes[n][2]{{1, 2}}, last = 4;\n"
        "  rows[0] = sizes[0]; kernel<<<1, dim3(32, last)>>>(); }\n"),
    "braced launch arguments": ALLOC + KERNEL + "void run(int n) { kernel<<<{n, 2}, {32, 4, 1}, {}, {}>>>(); }\n",
    "split chevrons": ALLOC + KERNEL + "void run(int n) { kernel << <(n >> 1), dim3(32, 4) >> > (); }\n",
    "split chevrons in a macro and a template": ALLOC + KERNEL.replace("__global__", "template <class> __global__") + (
        "#define RUN(k, block) k << <1, block>> >()\n"
        "template <class T> int operator<<(T, T);\n"
        "template <class T> struct Box { friend int operator<< <Box>(Box, Box); };\n"
        "template <class T> void run() { RUN(kernel<Box<Box<T>> >, dim3(32, 4)); }\ntemplate void run<int>();\n"),
    "split chevrons while a statement may be a declaration": ALLOC + KERNEL + (
        "void run() { int((kernel << <1, dim3(32, 4)>> >(), 0)); }\n"),
    "block size attribute": ALLOC + KERNEL.replace("void", "void __block_size__((32, 4, 1))"),
    "atomic built-ins": in_template(
        "__nv_atomic_fetch_add(&total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);",
        "__device__ int total;"),
    "managed variable": in_template("total = 1;", "__managed__ int total;"),
    "missing template after a scope": in_template(
        "Cast<T, T>::apply<4>(threadIdx.x);",
        "template <class, class> struct Cast { template <int> __device__ static void apply(int) {} };"),
    "operator that is ambiguous with a built-in": in_template(
        "Divisor by{4}; if (2 * (long)blockIdx.x % by) return;",
        "struct Divisor { int d; __device__ operator int() const { return d; } };\n"
        "__device__ int operator%(int a, const Divisor &b) { return a % b.d; }"),
    "text pasted into asm": in_template(
        'asm volatile("fence%0.cta;" ::"C"(Order::text));',
        'struct Order { static constexpr const char text[] = ".sc"; };'),
    "wide atomics and floats": in_template(
        "atomicExch(&pair, atomicCAS_block(&pair, Pair{}, Pair{})); __float128 real = 1; pair.a = real;",
        "struct alignas(16) Pair { long a, b; };\n__device__ Pair pair;"),
    "deduction guide for the host": in_template(
        "Box<int> box{1};", "template <class T> struct Box { T held; };\ntemplate <class T> __host__ Box(T) -> Box<T>;"),
    "execution spaces that nvcc merges": in_template(
        "Object object; object.member(); twice();",
        "struct Object { __device__ void member(); __host__ Object() = default; };\nvoid Object::member() {}\n"
        "void twice();\n__host__ __device__ void twice() {}"),
    "host call on a path that the device never takes": in_template(
        "apply(Host());",
        "struct Host { void operator()() {} };\n#pragma nv_exec_check_disable\n"
        "template <class F> __host__ __device__ void apply(F f) { f(); }"),
    "unroll hints": in_template("\n#pragma unroll sizeof(T) - 4\nfor (;;) break;\n#pragma unroll\n{}"),
    "small liberties": in_template(
        "auto index = threadIdx; __device__ __shared__ int slot; slot = index.x;",
        "__global__ void __cluster_dims__() other() {}"),
    "C headers without an include": in_template('printf("%d", 1); assert(threadIdx.x < 32);'),
}


@pytest.mark.parametrize("name", CASES)
def test_dialect(name):
    compile_with_nvcc(write("k.cu", CASES[name]))
    ended = lint("k.cu", "--show-compile-errors", *ARCH, status=1)
    assert ended.findings == marked("k.cu")
    assert "ignored" not in ended.out


def test_pasted_text_is_part_of_the_instruction():
    write("k.cu", f"""struct Name {{ static constexpr const char text[] = "alloc"; }};
__device__ void alloc() {{
  asm volatile("tcgen05.%1.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(0), "C"(Name::text));
}}
{KERNEL}{launch("32, 4")}""")
    assert lint("k.cu", *ARCH, status=1).findings == marked("k.cu")


def test_traits_of_extended_lambdas():
    write("k.cu", FAULTY + """void check() {
  auto on_device = [] __device__ {};
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(on_device)));
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(int));
}""")
    compile_with_nvcc("k.cu", "--extended-lambda")
    assert "ignored" not in lint("k.cu", *ARCH, "--extended-lambda", status=1).summary


@pytest.mark.parametrize("version", ["12.4", "12.9"])
def test_headers_of_older_toolkits(version, folder):
    # Clang wants to see programs beside the headers, and never runs them.
    (folder / "toolkit").mkdir()
    (folder / "toolkit/include").symlink_to(next(ROOT.glob(f".deps/cuda-{version}/targets/*/include")))
    for name in ("bin", "nvvm"):
        (folder / "toolkit" / name).symlink_to(Path(os.environ["CUDA_HOME"], name))
    write("k.cu", f"""#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <mma.h>
static_assert(__CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ == {version[3:]});
__global__ void kernel(int *out) {{
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, 128); // guard
  cooperative_groups::this_thread_block().sync();
  *out = cub::BlockReduce<int, 32, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>().Sum(1);
}}
void run(int *out) {{ kernel<<<1, dim3(32, 4)>>>(out); }}
""")
    ended = lint("k.cu", "--strict", "--cuda-path=toolkit", "--", "-arch=sm_90a", status=1)
    assert ended.findings == marked("k.cu")
    assert "0 undecided" in ended.summary and "ignored" not in ended.summary


def test_error_in_unrelated_code_is_only_counted():
    write("k.cu", FAULTY + "".join(f"int broken{n}() {{ return unknown{n}; }}\n" for n in range(30)))
    ended = lint("k.cu", *ARCH, status=1)
    assert ended.findings == marked("k.cu")
    assert ended.summary.endswith("30 compile errors ignored") and "unknown0" not in ended.out
    assert "'unknown0'" in lint("k.cu", "--show-compile-errors", *ARCH, status=1).out


def test_templates_are_instantiated_after_many_errors():
    errors = "".join(f"int broken{n}() {{ return unknown{n}; }}\n" for n in range(30))
    assert lint(write("k.cu", in_template("", errors)), *ARCH, status=1).findings == marked("k.cu")


@pytest.mark.parametrize(
    "source, cause",
    [
        (in_template("", "#include <absent.h>"), "'absent.h' file not found"),
        ('#include "kernels.cuh"\n', "'kernels.cuh' file not found"),
        (in_template("T::nothing();"), "cannot be used prior to '::'"),
        (FAULTY.replace("    alloc();", "    alloc(undeclared);"), "'undeclared'"),
    ],
    ids=["header", "header with the kernels", "instantiation", "operation"],
)
def test_hidden_code_is_reported_with_its_cause(source, cause):
    ended = lint(write("k.cu", source), *ARCH, status=2)
    assert UNANALYZED in [check for _, _, check in ended.findings]
    assert cause in ended.out


def test_launch_that_only_a_library_template_instantiates():
    write("k.cu", in_template("", "#include <algorithm>").rsplit("void run", 1)[0] + """
void run(int *begin, int *end) {
  std::for_each(begin, end, [](auto value) { kernel<decltype(value)><<<1, dim3(32, 4)>>>(); });
}
""")
    assert lint("k.cu", *ARCH, status=1).findings == marked("k.cu")

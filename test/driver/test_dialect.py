"""Code that nvcc accepts and clang does not. In each case the fault must still be found."""

import pytest
from support import ALLOC, ARCH, FAULTY, GUARD, KERNEL, UNANALYZED, compile_with_nvcc, launch, lint, marked, write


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
    "block size attribute": ALLOC + KERNEL.replace("void", "void __block_size__((32, 4, 1))"),
    "atomic built-ins": in_template(
        "__nv_atomic_fetch_add(&total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);",
        "__device__ int total;"),
    "managed variable": in_template("total = 1;", "__managed__ int total;"),
    "C headers without an include": in_template('printf("%d", 1); assert(threadIdx.x < 32);'),
}


@pytest.mark.parametrize("name", CASES)
def test_dialect(name):
    compile_with_nvcc(write("k.cu", CASES[name]))
    ended = lint("k.cu", "--show-compile-errors", *ARCH, status=1)
    assert ended.findings == marked("k.cu")
    assert "ignored" not in ended.out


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

"""Status 0 means that nothing was lost, and the summary says what was not judged."""

import re

import pytest
from support import ALLOC, ARCH, CORRECT, FAULTY, KERNEL, LINEAR, UNANALYZED, launch, lint, write

TEMPLATE = "template <class T, int N> __global__ void idle(T *out) { __syncthreads(); }\n"
DISPATCH = "template <class P> void dispatch(P, typename P::Out *out) { idle<typename P::Out, 1><<<1, 32>>>(out); }\n"
GOOD = "struct Good { using Out = float; };\ntemplate void dispatch<Good>(Good, float *);\n"

LOSSES = {
    "explicit instantiation": TEMPLATE + DISPATCH + GOOD + """
struct Divisor { absent<unsigned> impl; }; // here
template <class T> struct Params { using Out = T; Divisor divisor; };
template void dispatch<Params<int>>(Params<int>, int *);""",
    "call of a dispatcher": TEMPLATE + DISPATCH + GOOD + "void run() { dispatch(Good(), absent); } // here",
    "call behind a macro": TEMPLATE + DISPATCH + GOOD + """
#define RUN(out) dispatch(Good(), out)
void run() { RUN(absent); } // here""",
    "call by a pasted name": TEMPLATE + """
template <class T> void start_rows2d(T *out) { idle<T, 1><<<1, 32>>>(out); }
#define RUN(kind, out) start_##kind##2d(out)
void run() { RUN(rows, absent); } // here""",
    "assignment to the block": ALLOC + KERNEL + """
void run() { dim3 block(32); block.y = absent; kernel<<<1, block>>>(); } // here""",
    "body of a kernel with no launch": "__global__ void kernel() { absent(); other(); } // here",
    "body of a template with no instantiation": "template <int> __global__ void kernel() { absent; } // here",
    "declaration of a kernel": "absent void kernel() { __syncthreads(); } // here",
    "declaration in a system header": "#include <library.h> // here\n" + CORRECT,
}


@pytest.mark.parametrize("name", LOSSES)
def test_error_that_may_drop_code_is_reported_in_the_users_file(name):
    write("system/library.h", "struct Broken { absent member; };\n")
    source = write("k.cu", LOSSES[name] + "\n")
    line = 1 + LOSSES[name].split("// here")[0].count("\n")
    ended = lint(source, *ARCH, "-isystem", "system", status=2)
    assert ended.findings == [("k.cu", line, UNANALYZED)]
    assert re.search("warning: .*'absent'", ended.out) and "ignored" not in ended.summary


def test_error_far_from_any_kernel_stays_harmless():
    write("k.cu", TEMPLATE + CORRECT + "int other() { return absent; }\n__device__ void unused() { absent(); }\n")
    assert lint("k.cu", *ARCH, status=0).summary.endswith("2 compile errors ignored")


def test_pasting_that_spells_no_kernel_stays_harmless():
    write("k.cu", CORRECT + "#define COUNT(kind) ker##kind\nint other(int kernels) { return COUNT(nels) + absent; }\n")
    assert lint("k.cu", *ARCH, status=0).summary.endswith("1 compile error ignored")


IDLE = TEMPLATE + ALLOC + "template <int N> " + KERNEL + """
__global__ void nothing_to_judge(int *out) { *out = 1; }
__global__ void right_in_any_block() { __syncthreads(); }
void *address = (void *)kernel<1>;
void run(dim3 block) { kernel<2><<<1, block>>>(); kernel<3><<<1, 64>>>(); }
"""


def test_summary_and_coverage_name_what_was_not_judged():
    ended = lint(write("k.cu", IDLE), "--coverage", *ARCH, status=0)
    assert "kernels: 3 judged, 3 not judged (1 template never instantiated)" in ended.summary
    assert re.search("not judged: 'idle<T, N>': this unit never instantiates it; list it in", ended.out)
    assert re.search("not judged: 'kernel<1>': no launch is in sight.*; lint the unit that launches it", ended.out)
    assert re.search("not judged: 'kernel<2>': the block of its launch is a run-time value; give", ended.out)
    assert "kernel judged: 'kernel<3>'\n" in ended.out


def test_strict_fails_on_each_kind():
    ended = lint(write("k.cu", IDLE), "--strict", *ARCH, status=2)
    assert ended.findings == [("k.cu", line, UNANALYZED) for line in (1, 5, 13)]
    assert lint(write("k.cu", CORRECT), "--strict", *ARCH, status=0).out == ""
    lint(write("k.cu", TEMPLATE.replace("\n", " // NOLINT\n")), "--strict", *ARCH, status=0)


def test_one_unit_is_enough_to_judge_a_headers_kernels():
    write("k.cuh", TEMPLATE + ALLOC + "static " + KERNEL)
    write("a.cu", '#include "k.cuh"\n')
    write("b.cu", '#include "k.cuh"\nvoid start() { idle<int, 1><<<1, 32>>>(0); }\n' + launch("128"))
    lint("a.cu", "--strict", *ARCH, status=2)
    assert "kernels: 2 judged, 0 not judged" in lint("a.cu", "b.cu", "--strict", *ARCH, status=0).summary


def test_explicit_instantiation_of_a_system_headers_launcher():
    write("system/k.cuh", f"namespace library {{\n{ALLOC}template <int> {KERNEL}template <int N> "
          + launch("32, 4", "kernel<N>") + "}\n")
    write("k.cu", "#include <k.cuh>\ntemplate void library::run<1>();\n")
    ended = lint("k.cu", *ARCH, "-isystem", "system", status=1)
    assert [check for _, _, check in ended.findings] == [LINEAR] and "k.cu:2:" in ended.out


@pytest.mark.parametrize(
    "option, meant",
    [
        ("--checks=-cuda-warp-liner", "cuda-warp-linear"),
        ("--warnings-as-errors=cuda-wrap-mask", "cuda-warp-mask"),
        ("--config={Checks: 'bugprone-*, cuda-warp-dedlock'}", "cuda-warp-deadlock"),
        ("--config={CheckOptions: {cuda-warp-linear.BlockShape: k=32}}", "cuda-warp-linear.BlockShapes"),
        ("--config={CheckOptions: {cuda-warp-mask.StepBudget: 9}}", "cuda-warp-linear.StepBudget"),
    ],
)
def test_misspelt_name(option, meant):
    assert f"did you mean '{meant}'?" in lint(write("k.cu", FAULTY), option, *ARCH, status=2).err


def test_names_of_other_tools_pass():
    config = "{Checks: 'cert-*,cuda-*,cuda-warp-l*', CheckOptions: {bugprone-other.Option: 1}}"
    lint(write("k.cu", FAULTY), f"--config={config}", *ARCH, status=1)


def test_a_switch_settles_the_choices_that_its_value_made():
    write("k.cu", """template <int Log> __global__ void kernel(int *out) { *out = __shfl_xor_sync(~0u, *out, 1); }
void run(int *out, int log) {
  int width = 1 << log, lanes = width < 32 ? width : 32;
  dim3 block(lanes, 128 / lanes);
  switch (log) {
  case 3: kernel<3><<<1, block>>>(out); break;
  case 12: kernel<12><<<1, block>>>(out); break;
  }
}
""")
    ended = lint("k.cu", "--strict", "--coverage", *ARCH, status=0)
    assert sorted(re.findall(r"block (\w+), threads", ended.out)) == ["32x4x1", "8x16x1"]


def test_nested_dispatches_that_return_on_each_error_lose_no_launch():
    start = """{ params.splits = N; if (overlaps) { TRY(cudaLaunchKernelEx(&config, kernel<N>, params)) }
  else { void *list[] = {&params}; TRY(cudaLaunchKernel((void *)kernel<N>, 1, 128, list, 0, 0)) } TRY(cudaGetLastError()) }"""
    cases = " else ".join(f"if (group == {n}) {{ constexpr int N = {n}; if (splits) {start} else {start} }}" for n in range(24))
    write("k.cu", f"""#define TRY(call) {{ cudaError_t error = call; if (error != cudaSuccess) return error; }}
struct Params {{ int splits, *out; }};
template <int N> __global__ void kernel(Params params) {{ *params.out = __shfl_xor_sync(~0u, N, 1); }}
cudaError_t run(Params params, int group, bool splits, bool overlaps) {{
  cudaLaunchConfig_t config{{1, 128}};
  {cases}
  return cudaSuccess;
}}
""")
    assert "kernels: 24 judged, 0 not judged" in lint("k.cu", "--strict", *ARCH, status=0).summary

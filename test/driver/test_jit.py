"""Kernels that only a JIT instantiates and launches."""

import json

import pytest
from support import ALLOC, ARCH, GUARD, KERNEL, LINEAR, UNANALYZED, lint, marked, write

TEMPLATE = f"namespace jit {{\n{ALLOC}enum Mode {{ Fast }};\ntemplate <Mode, int kRows> {KERNEL}}}\n"
RING = """struct Params { int *out; int rounds; };
template <int kWarps> __global__ __launch_bounds__(kWarps * 32) void ring(Params params) {
  for (int round = 0; round < (threadIdx.x < 32 ? params.rounds : 2); ++round)
    asm volatile("barrier.sync 1, 64;" ::: "memory");
  asm volatile("barrier.sync 2, 64;" ::: "memory");
}
"""


def listing(entries):
    return "--config=" + json.dumps({"CheckOptions": {"cuda-warp-linear.Instantiations": entries}})


def test_listed_instantiation_is_judged_with_its_block():
    write("k.cuh", TEMPLATE)
    write("k.cu", '#include "k.cuh"\n')
    ended = lint("k.cu", listing("kernel<Fast, 4> block=32x4"), "--coverage", *ARCH, status=1)
    assert ended.findings == marked("k.cuh")
    assert "kernel judged: 'kernel<jit::Fast, 4>'" in ended.out and "Instantiations option gives" in ended.out
    both = listing("jit::kernel<Fast, 1> block=32,kRows\nkernel<Fast, 2> block=kRows*32+64; elsewhere<1>")
    assert "kernels: 2 judged, 0 not judged" in lint("k.cu", both, "--strict", *ARCH, status=0).summary


def test_pattern_serves_a_folder_of_stubs():
    write("include/k.cuh", TEMPLATE)
    for rows in (1, 4):
        write(f"cache/kernel.{rows}/kernel.cu",
              f"#include <k.cuh>\nstatic void make() {{ (void)(void *)&jit::kernel<jit::Fast, {rows}>; }}\n")
    ended = lint("cache", listing("jit::* block=32,kRows; * block=kOther"), "--strict", *ARCH, "-Iinclude", status=1)
    assert ended.findings == marked("include/k.cuh") and "kernels: 2 judged, 0 not judged" in ended.summary


def test_cache_with_a_ninja_file_for_each_module():
    for name, shape in (("flat", "128"), ("rows", "32, 4")):
        write(f"cache/{name}/k.cu", ALLOC + KERNEL + "void run() { kernel<<<1, dim3(SHAPE)>>>(); }\n")
        shape = shape.replace(",", "\\,")
        write(f"cache/{name}/build.ninja", f"flags = -arch=sm_100a $\n  '-DSHAPE={shape}'\n"
              "rule cuda_compile\n  command = nvcc $flags -c $in -o $out\nbuild k.o: cuda_compile k.cu\n")
    assert lint("cache", status=1).findings == marked("cache/rows/k.cu")
    assert lint("-p", "cache/flat/build.ninja", "--strict", status=0).out == ""


@pytest.mark.parametrize("has_database", [False, True])
def test_cache_builds_sources_that_lie_elsewhere(has_database):
    for name, source, shape in (("generated", "cache/generated/k.cu", "128"), ("fixed", "csrc/k.cu", "32, 4")):
        write(source, ALLOC + KERNEL + f"void run() {{ kernel<<<1, dim3({shape})>>>(); }}\n")
        write(f"cache/{name}/build.ninja",
              f"rule cuda\n  command = nvcc -arch=sm_100a -c $in -o $out\nbuild k.o: cuda ../../{source}\n")
    if has_database:
        write("compile_commands.json", "[]")
    ended = lint("cache", status=1)
    assert ended.findings == marked("csrc/k.cu") and "2 units" in ended.summary


def test_arguments_decide_the_order():
    write("k.cu", RING)
    assert "order: 1 checked" in lint("k.cu", listing("ring<2> params.rounds=2"), *ARCH, status=0).summary
    ended = lint("k.cu", listing("ring<2> block=64 params.rounds=3"), *ARCH, status=1)
    assert "waits forever" in ended.out or "wait forever" in ended.out


def test_cluster_lets_the_order_be_checked():
    write("k.cu", """template <int kBlocks> __global__ __launch_bounds__(64) void meet() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}""")
    assert "order undecided" in lint("k.cu", listing("meet<2>"), "--coverage", *ARCH, status=0).out
    ended = lint("k.cu", listing("meet<2>; meet cluster=kBlocks grid=8"), "--coverage", *ARCH, status=0)
    assert "order checked: 'meet', block 64x1x1, cluster of 2" in ended.out


@pytest.mark.parametrize(
    "entry, message",
    [
        ("kernel<Fast, 4 block=32", "does not start with a kernel"),
        ("kernel<Fast, 4> block", "'block' is not a setting"),
        ("kernel<Fast, 4> block=1x2x3x4", "is not a setting"),
        ("kernel<Fast, 4> block=2048", "no GPU launches a block of 2048"),
        ("kernel<Fast, 4> block=kRow", "no integer template parameter 'kRow'"),
        ("kernel<Fast, 4> clutser=2", "no integer or pointer parameter 'clutser'"),
        ("kernel<Slow, 4> block=32", "undeclared identifier 'Slow'"),
    ],
)
def test_bad_entry(entry, message):
    ended = lint(write("k.cu", TEMPLATE), listing(entry), *ARCH, status=2)
    assert message in ended.out and {check for _, _, check in ended.findings} == {UNANALYZED}


def test_fix_for_an_asserted_block():
    source = write("k.cu", ALLOC + KERNEL.replace("  if (", "  assert(blockDim.x == 32 && blockDim.y == 4 && blockDim.z == 1);\n  if ("))
    assert lint("k.cu", "--fix", *ARCH, status=1).findings[0][2] == LINEAR
    assert GUARD not in source.read_text()
    assert "1 proved, 0 faulty, 0 undecided" in lint("k.cu", "--strict", *ARCH, status=0).summary

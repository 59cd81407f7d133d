"""Projects of several units: launches between them, and the failure of one."""

import os
import shlex

import pytest
from support import ALLOC, ARCH, FAULTY, KERNEL, UNANALYZED, database, launch, lint, marked, write

DECLARATION = "__global__ void kernel();\n"


def split(shape, folder="."):
    write(f"{folder}/a.cu", ALLOC + KERNEL)
    write(f"{folder}/b.cu", DECLARATION + launch(shape))
    return [os.path.normpath(f"{folder}/{name}") for name in ("a.cu", "b.cu")]


@pytest.mark.parametrize("chosen", [[], ["a.cu"], ["b.cu"]], ids=shlex.join)
def test_kernel_is_judged_with_the_launch_of_another_unit(chosen):
    database(split("32, 4"))
    ended = lint("-p", "build", *chosen, status=1)
    assert ended.findings == marked("a.cu")
    assert "b.cu:2:" in ended.out


def test_correct_launch_in_another_unit_proves_the_site():
    ended = lint(*split("128"), *ARCH, status=0)
    assert "1 proved, 0 faulty, 0 undecided" in ended.summary


def test_explicit_instantiation_in_another_unit():
    write("a.cu", f"{ALLOC}template <int> {KERNEL}template __global__ void kernel<1>();\n")
    write("b.cu", f"template <int> {DECLARATION}" + launch("32, 4", "kernel<1>"))
    assert lint("a.cu", "b.cu", *ARCH, status=1).findings == marked("a.cu")


def test_programs_with_kernels_of_one_name_stay_apart():
    database(split("32, 4", "rows") + split("128", "flat"))
    assert lint("-p", "build", status=1).findings == marked("rows/a.cu")


def test_static_kernel_is_not_launched_from_outside():
    split("32, 4")
    write("a.cu", f"{ALLOC}static {KERNEL}" + launch("128"))
    ended = lint("a.cu", "b.cu", *ARCH, status=2)
    assert ended.findings == [("b.cu", 2, UNANALYZED)]
    assert "none of the units that were read defines it" in ended.out


@pytest.mark.parametrize(
    "host",
    [("#include <cuda_runtime.h>\nvoid kernel();\n"
     "void run() { cudaLaunchKernel((const void *)kernel, 1, dim3(32, 4), nullptr, 0, 0); }"),
     ("#include <cuda.h>\nvoid run(CUmodule module) {\n  CUfunction function;\n"
     '  cuModuleGetFunction(&function, module, "_Z6kernelv");\n'
     "  cuLaunchKernel(function, 1, 1, 1, 32, 4, 1, 0, 0, nullptr, nullptr);\n}")],
    ids=["runtime", "driver"],
)
def test_launch_in_a_unit_of_the_host_compiler(host):
    write("a.cu", ALLOC + KERNEL)
    write("main.cpp", host)
    write("other.cpp", "#error it launches nothing, and is not read\n")
    database(["a.cu", ("main.cpp", "ccache g++ -O2 -fgcc-only"), ("other.cpp", "g++")])
    ended = lint("-p", "build", "--strict", status=1)
    assert ended.findings == marked("a.cu") and "main.cpp:" in ended.out
    assert lint("-p", "build", "a.cu", status=1).findings == marked("a.cu")


def test_order_does_not_depend_on_the_workers():
    names = [str(write(f"k{number}.cu", FAULTY)) for number in range(4)]
    serial = lint("-j1", "--no-cache", *names, *ARCH, status=1)
    assert serial.findings == [found for name in names for found in marked(name)]
    assert lint("-j4", *reversed(names), *ARCH, status=1) == serial


def test_crash_costs_one_unit():
    write("a.cu", "#pragma clang __debug crash\n")
    ended = lint("a.cu", write("b.cu", FAULTY), "-j1", *ARCH, status=2)
    assert ended.findings == [("a.cu", 1, UNANALYZED), *marked("b.cu")]
    assert "its process crashed" in ended.out


def test_hang_costs_one_unit():
    write("b.cu", FAULTY)
    # With its result in the cache, the good unit cannot be the one that is late.
    lint("b.cu", *ARCH, status=1)
    os.mkfifo("never-written.h")
    ended = lint(write("a.cu", '#include "never-written.h"\n'), "b.cu", "--timeout=0.5", *ARCH,
                 status=2, timeout=50)
    assert ended.findings == [("a.cu", 1, UNANALYZED), *marked("b.cu")]
    assert "timed out after 0.5 s" in ended.out

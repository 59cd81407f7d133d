"""What is printed, what is filtered, and the exit status."""

import contextlib
import os
import pty
import subprocess

import pytest
from support import ALLOC, ARCH, CORRECT, FAULTY, GUARD, KERNEL, PLUGIN, launch, lint, marked, run, write


def test_clean_file():
    ended = lint(write("k.cu", CORRECT), *ARCH, status=0)
    assert ended.out == ""
    assert ended.err == ("cuda-warp-lint: 1 unit, 1 kernel, 1 of 1 launch with a known shape; "
                         "sites: 1 proved, 0 faulty, 0 undecided; kernels: 1 judged, 0 not judged; "
                         "races: 0 checked, 0 faulty, 1 undecided\n")


def test_findings_print_as_in_clang_tidy():
    ours = lint(write("k.cu", FAULTY), *ARCH, status=1)
    lint("k.cu", "--emit-compile-commands=clang", *ARCH, status=0)
    theirs = run("clang-tidy-22", "-p", "clang", f"--load={PLUGIN}", "-checks=-*,cuda-warp-*", "k.cu")
    assert ours.out == theirs.out
    assert "0 proved, 1 faulty, 0 undecided" in ours.summary


def test_coverage():
    write("k.cu", FAULTY + KERNEL.replace("kernel", "flat") + launch("128", "flat", "run_flat")
          + "__global__ void chosen(int *flags) { if (flags[threadIdx.x]) alloc(); }\n"
          + "void run_chosen(int *flags) { chosen<<<1, 128>>>(flags); }\n")
    ended = lint("k.cu", "--coverage", *ARCH, status=1)
    assert "faulty: 'tcgen05.alloc' in 'kernel', block 32x4x1, threads 0-127\n" in ended.out
    assert "proved: 'tcgen05.alloc' in 'flat', block 128x1x1, threads 0-31\n" in ended.out
    [undecided] = [line for line in ended.out.splitlines() if ": undecided: " in line]
    assert undecided.partition("at most threads 0-127: ")[2], "the reason is missing"
    assert "1 proved, 1 faulty, 1 undecided" in ended.summary


def test_coverage_tells_instantiations_apart_and_counts_repeats():
    write("k.cu", ALLOC + "template <int Warp> __global__ void kernel() { if (threadIdx.x / 32 == Warp) alloc(); }\n"
          + launch("128", "kernel<0>") + launch("128", "kernel<3>", "run_last"))
    ended = lint("k.cu", "--coverage", *ARCH)
    assert [line.rpartition("threads ")[2] for line in ended.out.splitlines() if "proved" in line] == ["0-31", "96-127"]

    write("library/twice.cuh", "__device__ void once() { __syncthreads(); }\n"
          "__device__ void twice() { once(); once(); }\n")
    write("k.cu", "#include <twice.cuh>\n__global__ void kernel() { twice(); }\n" + launch("128"))
    ended = lint("k.cu", "--coverage", *ARCH, "-isystem", "library")
    assert ended.out.endswith("threads 0-127 (2 sites)\n") and ended.out.count("\n") == 1
    assert "2 proved" in ended.summary


def test_explain():
    ended = lint(write("k.cu", FAULTY), "--explain", *ARCH, status=1)
    full, empty = "#" * 32, "." * 32
    assert [line.split() for line in ended.out.splitlines()[-4:]] == [
        ["warp", "0", full, full], *(["warp", warp, full, empty] for warp in "123")]


def on_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    subprocess.run(["cuda-warp-lint", *words], stdout=theirs, stderr=theirs, check=False,
                   env=os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables)
    os.close(theirs)
    shown = b""
    # A terminal hands its text over in pieces, and ends it with an error.
    with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
        while piece := screen.read(1 << 16):
            shown += piece
    return shown.decode()


def test_colour_and_progress_on_a_terminal():
    screen = on_terminal(write("k.cu", FAULTY), *ARCH)
    assert "[0/1] k.cu" in screen and "35mwarning" in screen
    assert "35m" not in on_terminal("k.cu", *ARCH, NO_COLOR="1")
    piped = lint("k.cu", *ARCH, status=1)
    assert "\033" not in piped.out + piped.err


@pytest.mark.parametrize("comment, status", [("NOLINT", 0), ("NOLINT(cuda-warp-*)", 0), ("NOLINT(other)", 1)])
def test_nolint(comment, status):
    lint(write("k.cu", FAULTY.replace("// guard", f"// {comment}")), *ARCH, status=status)


@pytest.mark.parametrize(
    "config, flags, status",
    [
        ("Checks: -cuda-warp-linear", [], 0),
        ("Checks: -cuda-warp-linear", ["-checks=cuda-warp-linear"], 1),
        ("", ["-checks=-*,cuda-warp-mask"], 0),
        ("Checks: '-*,bugprone-*'", [], 1),
        ("Checks: -cuda-warp-linear", ["--config={}"], 1),
        ("HeaderFilterRegex: other", [], 0),
        ("", ["--header-filter=other"], 0),
        ("", [r"--header-filter=k\.cuh"], 1),
        ("", ["--exclude-header-filter=cuh"], 0),
        ("ExtraArgs: [-DROWS=1]", [], 0),
    ],
)
def test_configuration(config, flags, status):
    write(".clang-tidy", config)
    write("src/k.cuh", ALLOC + KERNEL + launch("32, ROWS"))
    write("src/k.cu", '#ifndef ROWS\n#define ROWS 4\n#endif\n#include "k.cuh"\n')
    ended = lint("src/k.cu", *flags, *ARCH, status=status)
    assert ended.findings == (marked("src/k.cuh") if status else [])


def test_check_options():
    write(".clang-tidy", "CheckOptions: {cuda-warp-linear.BlockShapes: kernel=32x4}")
    assert lint(write("k.cu", ALLOC + KERNEL), *ARCH, status=1).findings == marked("k.cu")
    write(".clang-tidy", "CheckOptions: {cuda-warp-linear.BlockShapes: kernel=wide}")
    assert "'wide' is not a shape" in lint("k.cu", *ARCH, status=2).out


def test_warnings_as_errors():
    ended = lint(write("k.cu", FAULTY), "--warnings-as-errors=*", *ARCH, status=1)
    assert f"error: '{GUARD}'" in ended.out and ",-warnings-as-errors]" in ended.out


def test_help_and_version():
    assert "--coverage" in lint("--help", status=0).out
    assert lint("--version", status=0).out.startswith("cuda-warp-lint 0.")
    assert "cuda-warp-linear" in lint("--list-checks", status=0).out


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "nothing to lint"),
        ("absent.cu", "'absent.cu': No such file"),
        ("empty", "there is no .cu file under"),
        ("k.cu -arch=sm_90a", "compiler flags go after '--'"),
        ("k.cu -p build -- -DA", "not both"),
        ("k.cu -checks=-*", "no checks enabled"),
        ("k.cu --header-filter=(", "is not a regular expression"),
        ("k.cu --timeout=0", "more than 0 seconds"),
        ("k.cu -j many", "'many' value invalid"),
        ("broken/k.cu", "broken/.clang-tidy: line 1"),
    ],
)
def test_bad_usage(words, message):
    os.mkdir("empty")
    for name in ("k.cu", "broken/k.cu"):
        write(name, "")
    write("broken/.clang-tidy", "Checks: [")
    assert message in lint(*words.split(), status=2).err

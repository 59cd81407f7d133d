"""The databases that real build tools write, and broken ones."""

import json
import os
from pathlib import Path

import pytest
from support import ALLOC, CORRECT, FAULTY, KERNEL, PLUGIN, UNANALYZED, database, launch, lint, marked, run, write

# The fault shows only if the folder, the macro and the architecture all arrive.
NEEDS_FLAGS = f"""#include <alloc.cuh>
#if __CUDA_ARCH_SPECIFIC__ != 1000
#define alloc()
#endif
{KERNEL}{launch("32, ROWS")}"""


@pytest.fixture
def sources():
    write("my headers/alloc.cuh", ALLOC)
    write("k.cu", NEEDS_FLAGS)
    write("host.cpp", "int main() {}\n")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake(sources, generator):
    write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
project(example CXX CUDA)
add_library(example OBJECT k.cu host.cpp)
set_target_properties(example PROPERTIES CUDA_ARCHITECTURES 100a CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(example SYSTEM PRIVATE "my headers")
target_compile_definitions(example PRIVATE ROWS=4 NAME="a b")
target_compile_options(example PRIVATE -Wall)
""")
    run("cmake", "-B", "build", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_CUDA_COMPILER_WORKS=ON", "-DCMAKE_CXX_COMPILER_WORKS=ON")
    ended = lint("-p", "build", status=1)
    assert ended.findings == marked("k.cu")
    assert "1 unit," in ended.summary


def test_bear(sources):
    write("Makefile", 'k.o:\n\tccache nvcc -arch=sm_100a -I"my headers" -DROWS=4 -c k.cu -o k.o\n')
    run("bear", "--", "make", env=os.environ | {"CCACHE_DIR": os.path.abspath("ccache")})
    ended = lint("-p", ".", status=1)
    assert ended.findings == marked("k.cu")
    assert "1 unit," in ended.summary


def test_pytorch_extension(sources):
    command = ("nvcc --generate-dependencies-with-compile --dependency-output k.o.d "
               "'-Imy headers' -o k.o -D__CUDA_NO_HALF_OPERATORS__ --expt-relaxed-constexpr "
               """--compiler-options ''"'"'-fPIC'"'"'' -O3 -DROWS=4 -DTORCH_API_INCLUDE_EXTENSION_H """
               """'-DPYBIND11_COMPILER_TYPE="_gcc"' -DTORCH_EXTENSION_NAME=_C """
               "-gencode=arch=compute_100a,code=compute_100a -gencode=arch=compute_100a,code=sm_100a "
               "-std=c++17")
    database([("k.cu", command)])
    assert lint("-p", "build", status=1).findings == marked("k.cu")


def test_database_is_found_from_a_file(sources):
    database([("k.cu", "nvcc -arch=sm_100a '-Imy headers' -DROWS=4")])
    assert lint("k.cu", status=1).findings == marked("k.cu")


def test_cpp_file_compiled_as_cuda():
    database([(str(write("k.cpp", FAULTY)), "nvcc -x cu -arch=sm_100a")])
    assert lint("-p", "build", status=1).findings == marked("k.cpp")


def test_files_folders_and_headers_choose_units():
    write("a/k.cuh", ALLOC + KERNEL)
    write("a/one.cu", '#include "k.cuh"\n' + launch("32, 4"))
    write("b/two.cu", FAULTY)
    database(["a/one.cu", "b/two.cu"])
    assert lint("-p", "build", "b", status=1).findings == marked("b/two.cu")
    assert lint("-p", "build", "a/k.cuh", status=1).findings == marked("a/k.cuh")


def test_bare_file():
    assert lint(write("k.cu", FAULTY), status=1).findings == marked("k.cu")
    assert lint(write("k.cu", CORRECT), status=0).out == ""


def test_architectures_are_merged():
    init = 'asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(0));'
    write("k.cu", f"""__global__ void kernel() {{
#if __CUDA_ARCH__ == 800
  if (threadIdx.x == 0) {init} // guard
#elif __CUDA_ARCH__ == 900
  if (threadIdx.x == 1) {init} // guard
#endif
  if (threadIdx.x == 2) {init.replace("(0)", "(8)")} // guard
}}
{launch("32, 4")}""")
    targets = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (80, 86, 89, 90)]
    assert lint("k.cu", "--", *targets, status=1).findings == marked("k.cu")


def test_emitted_database_serves_stock_clang_tidy(sources):
    database([("k.cu", "nvcc -arch=sm_100a -G '-isystem=my headers' -DROWS=4 -Werror all-warnings")])
    lint("-p", "build", "--emit-compile-commands=clang", status=0)
    assert run("clang-tidy-22", "-p", "clang", "-checks=-*,bugprone-sizeof-*", "k.cu").out == ""
    with_plugin = run("clang-tidy-22", "-p", "clang", f"--load={PLUGIN}", "-checks=-*,cuda-warp-*", "k.cu")
    assert with_plugin.findings == marked("k.cu")


def test_emitting_spares_the_original_database(sources):
    database(["k.cu"])
    before = Path("build/compile_commands.json").read_text()
    assert "another tool's" in lint("-p", "build", "--emit-compile-commands=build", status=2).err
    assert Path("build/compile_commands.json").read_text() == before


@pytest.mark.parametrize(
    "text, message",
    [
        (None, "CMAKE_EXPORT_COMPILE_COMMANDS"),
        ("\n", "is empty"),
        ("[]", "holds no command that compiles CUDA"),
        ('[{"directory": "/", "file": "k.cu", "command": "nvcc', "not a valid compilation database"),
        ('[{"file": "k.cu"}]', "Missing key"),
        ("{}", "Expected array"),
        ('[{"directory": "/", "file": "k.cu", "command": ""}]', "'' is not a compile command"),
        ('[{"directory": "/", "file": "k.cu", "command": null}]', "'null' is not a compile command"),
        ('[{"directory": "/", "file": "k.cu", "command": "nvcc\u00a0-arch=sm_90 -c k.cu"}]', "no-break space"),
        pytest.param("[" * 100_000, "not a valid compilation database", id="nested"),
    ],
)
def test_broken_database(text, message):
    if text is not None:
        write("build/compile_commands.json", text)
    assert message in lint("-p", "build", status=2).err


def test_database_with_a_bom():
    entry = {"directory": os.getcwd(), "file": "k.cu", "arguments": ["nvcc", "-arch=sm_100a", "k.cu"]}
    write("k.cu", FAULTY)
    write("compile_commands.json", "\ufeff" + json.dumps([entry], indent=1).replace("\n", "\r\n"))
    assert lint("-p", ".", status=1).findings == marked("k.cu")


def test_database_with_other_keys_and_surrogate_pairs():
    write("🙂.cu", FAULTY)
    entry = {"directory": os.getcwd(), "file": "🙂.cu", "command": "nvcc -arch=sm_100a", "target": {"name": "k"}}
    write("compile_commands.json", json.dumps([entry]))
    assert lint("-p", ".", status=1).findings == marked("🙂.cu")


def test_bad_entries_do_not_stop_the_rest():
    write("k.cu", FAULTY)
    write("odd.cu", "")
    database(["gone.cu", "k.cu", ("odd.cu", "nvcc --odd")])
    ended = lint("-p", "build", status=2)
    assert ended.findings == [*marked("k.cu"), ("odd.cu", 1, UNANALYZED)]
    assert "gone.cu' does not exist" in ended.out and "unknown flag '--odd'" in ended.out


def test_missing_toolkit(monkeypatch):
    write("k.cu", "")
    assert "no CUDA toolkit in 'nowhere'" in lint("k.cu", "--cuda-path=nowhere", status=2).err
    monkeypatch.setenv("CUDA_HOME", os.getcwd())
    assert "which CUDA_HOME names" in lint("k.cu", status=2).err

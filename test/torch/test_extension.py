"""An extension of conda-forge's PyTorch, on a machine with no GPU."""

import json
import os
from pathlib import Path

import pytest
from support import ARCH, lint, marked, write

PREFIX = Path(os.environ["TORCH_PREFIX"])
TORCH = f"--torch={PREFIX / 'bin/python'}"

SETUP = """import sys
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

rows = 4
if "--flat" in sys.argv:
    sys.argv.remove("--flat")
    rows = 1
setup(name="demo", setup_requires=["never-downloaded"], cmdclass={"build_ext": BuildExtension}, ext_modules=[
    CUDAExtension("first", ["k.cu", "bind.cpp"], extra_compile_args={"nvcc": [f"-DROWS={rows}"]}),
    CUDAExtension("second", ["other.cu"])])
"""
SOURCE = """#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAConfig.h>
#include <c10/cuda/CUDAStream.h>
#if !defined(__CUDA_NO_HALF_OPERATORS__) || AT_ROCM_ENABLED()
#error torch's own macros are missing
#endif
template <class T> __global__ void kernel(T *out) {
  __shared__ unsigned long barrier;
  if (threadIdx.x == 0) // guard
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"l"(&barrier));
}
void run(const at::Tensor &a, const at::Tensor &b) {
  for (int axis = 0; axis < a.dim(); ++axis)
    TORCH_CHECK(a.size(axis) == b.size(axis), "sizes differ");
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(a.scalar_type(), "run", [&] {
    kernel<<<a.size(0), dim3(32, ROWS), 0, c10::cuda::getCurrentCUDAStream()>>>(a.data_ptr<scalar_t>());
  });
}
"""


@pytest.fixture(autouse=True)
def project(folder):
    write("setup.py", SETUP)
    write("k.cu", SOURCE)
    write("bind.cpp", "#error nothing may be compiled\n")
    write("other.cu", "__global__ void other() {}\n")


def test_setup_py_is_the_database():
    ended = lint("-p", "setup.py", TORCH, "--strict", status=1)
    assert ended.findings == marked("k.cu")
    assert "2 units, 4 kernels, 3 of 3 launches" in ended.summary and "4 judged, 0 not judged" in ended.summary
    assert sorted(os.listdir()) == ["bind.cpp", "k.cu", "other.cu", "setup.py"]


def test_record_with_arguments():
    lint("record", TORCH, "--", "--flat", status=0)
    commands = json.loads(Path("build/compile_commands.json").read_text())
    assert sorted(Path(entry["file"]).name for entry in commands) == ["bind.cpp", "k.cu", "other.cu"]
    assert "0 faulty, 0 undecided" in lint("k.cu", "--strict", status=0).summary


def test_setup_py_that_loads_a_probe(monkeypatch):
    monkeypatch.setenv("TORCH_EXTENSIONS_DIR", str(Path("probes").absolute()))
    write("probe.cpp", 'extern "C" int rows() { return 4; }')
    write("setup.py", "import ctypes\nfrom torch.utils.cpp_extension import load\n"
          "assert ctypes.CDLL(load('probe', ['probe.cpp'], is_python_module=False)).rows() == 4\n"
          + Path("setup.py").read_text())
    assert lint("-p", "setup.py", TORCH, status=1).findings == marked("k.cu")


def test_record_spares_another_database():
    write("build/compile_commands.json", "[]")
    assert "another tool's" in lint("record", TORCH, status=2).err


@pytest.mark.parametrize("where", [PREFIX / "bin/python", PREFIX], ids=["python", "folder"])
def test_lone_file(where):
    assert lint("k.cu", f"--torch={where}", *ARCH, "-DROWS=4", status=1).findings == marked("k.cu")


def test_own_flags_undo_the_preset():
    write("half.cu", "#include <cuda_fp16.h>\n__global__ void twice(half *h) { *h = *h + *h; __syncthreads(); }\n"
          "void run(half *h) { twice<<<1, 32>>>(h); }\n")
    assert "invalid operands" in lint("half.cu", TORCH, *ARCH, status=2).out
    assert "1 proved" in lint("half.cu", TORCH, "--strict", *ARCH, "-U__CUDA_NO_HALF_OPERATORS__", status=0).summary


def test_missing_torch_is_named():
    assert "pass --torch" in lint("k.cu", *ARCH, status=2).out
    assert "has no PyTorch" in lint("k.cu", "--torch=.", *ARCH, status=2).err

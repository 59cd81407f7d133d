"""What compilers make of the device library. Needs no GPU."""

import ctypes
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ptx

HERE = Path(__file__).resolve().parent
GPU = HERE.parent / "gpu"
INCLUDE = HERE.parents[1] / "include"
CUDA = Path(os.environ.get("CUDA_HOME") or Path(shutil.which("nvcc")).resolve().parents[1])
CLANG = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")) / "clang++"


def run(*command):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "output"
        result = subprocess.run(
            [*command, "-std=c++17", f"-I{INCLUDE}", "-o", output],
            capture_output=True, text=True, check=False,
        )
        result.product = output.read_bytes() if output.exists() else None
    return result


def nvcc(source, arch, *flags):
    strict = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
    return run(CUDA / "bin/nvcc", f"-arch={arch}", *strict, *flags, source)


def clang(source, arch, *flags):
    return run(
        CLANG, "-x", "cuda", f"--cuda-path={CUDA}", f"--cuda-gpu-arch={arch}",
        "--cuda-device-only", "-isystem", CUDA / "include/cccl", "-Wall", "-Wextra", "-Werror",
        "-Wno-unknown-cuda-version", *flags, source,
    )


class CompileTest(unittest.TestCase):
    def assert_all_compile(self, jobs):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for result in pool.map(lambda job: job[0](*job[1:]), jobs):
                with self.subTest(" ".join(map(str, result.args))):
                    self.assertEqual((result.returncode, result.stderr), (0, ""))

    def kernels_of(self, source, arch, *flags):
        result = nvcc(source, arch, "-ptx", *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        return ptx.kernels(result.product.decode())

    def axes_guarding(self, lines, instruction):
        places = [index for index, line in enumerate(lines) if line.startswith(instruction)]
        self.assertEqual(len(places), 1, instruction)
        return ptx.thread_axes(lines, ptx.guard_of(lines, places[0]))

    def test_validation_programs_pass_nvcc_and_ptxas(self):
        self.assert_all_compile([
            (nvcc, GPU / "reduce.cu", "sm_90", "-cubin"),
            (nvcc, GPU / "reduce_benchmark.cu", "sm_90", "-cubin", "-DNDEBUG"),
            (nvcc, GPU / "groups.cu", "sm_75", "-c"),
            (nvcc, GPU / "groups.cu", "sm_90", "-cubin", "-DNDEBUG"),
            (nvcc, GPU / "mbarrier.cu", "sm_80", "-cubin"),
            (nvcc, GPU / "census.cu", "sm_90", "-cubin"),
            (nvcc, GPU / "x_only_control.cu", "sm_90", "-cubin"),
            (nvcc, GPU / "tmem_sm100.cu", "sm_100a", "-cubin"),
            (nvcc, HERE / "tmem_control.cu", "sm_100a", "-cubin"),
        ])

    def test_clang_generates_code_for_every_header(self):
        names = ["reduce.cu", "groups.cu", "mbarrier.cu", "tmem_sm100.cu"]
        self.assert_all_compile([(clang, GPU / name, "sm_100a", "-S", "-O0") for name in names])

    def test_each_header_stands_alone(self):
        self.assert_all_compile([
            (clang, os.devnull, "sm_100a", "-fsyntax-only", "-include", header)
            for header in INCLUDE.glob("cuda_warp/*.cuh")
        ])

    def test_index_header_compiles_under_nvrtc(self):
        nvrtc = ctypes.CDLL(str(next(CUDA.glob("lib*/libnvrtc.so"))))
        program = ctypes.c_void_p()
        source = (HERE / "folding.cu").read_bytes()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"folding.cu", 0, None, None)
        options = (ctypes.c_char_p * 2)(b"-std=c++17", b"-I" + os.fsencode(INCLUDE))
        status = nvrtc.nvrtcCompileProgram(program, len(options), options)
        size = ctypes.c_size_t()
        nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value)
        nvrtc.nvrtcGetProgramLog(program, log)
        self.assertEqual((status, log.value), (0, b""))

    def test_a_declared_flat_block_costs_nothing(self):
        kernels = self.kernels_of(HERE / "folding.cu", "sm_90")
        for name in ("warp", "lane", "mask"):
            self.assertEqual(kernels[f"declared_{name}"], kernels[f"written_{name}"])
        self.assertEqual(sum("%tid" in line for line in kernels["declared_warp"]), 1)

    def test_tensor_memory_is_guarded_by_every_axis(self):
        for flags in ([], ["-DNDEBUG"]):
            kernels = self.kernels_of(GPU / "tmem_sm100.cu", "sm_100a", *flags)
            self.assertEqual(len(kernels), 4)
            for lines in kernels.values():
                for instruction in ("tcgen05.alloc", "tcgen05.dealloc", "tcgen05.relinquish"):
                    self.assertEqual(self.axes_guarding(lines, instruction), set("xyz"))

    def test_the_control_is_guarded_by_x_alone(self):
        lines = self.kernels_of(HERE / "tmem_control.cu", "sm_100a")["_Z12x_only_guardv"]
        for instruction in ("tcgen05.alloc", "tcgen05.dealloc"):
            self.assertEqual(self.axes_guarding(lines, instruction), {"x"})

    def test_misuse_does_not_compile(self):
        source = HERE / "misuse.cu"
        result = nvcc(source, "sm_100a", "-ptx", "-diag-suppress=177,550")
        errors = re.split(r"\n(?=\S+\(\d+\): error)", result.stderr)
        self.assertNotEqual(result.returncode, 0)
        for number, line in enumerate(source.read_text().splitlines(), 1):
            place = rf"misuse\.cu\({number}\): error|at line {number} of \S*misuse\.cu"
            # Only an error's first line counts: the rest quotes the source, marker included.
            messages = [error.split("\n")[0] for error in errors if re.search(place, error)]
            expected = line.partition("// error: ")[2]
            with self.subTest(line):
                if expected:
                    self.assertIn(expected, "\n".join(messages))
                else:
                    self.assertEqual(messages, [])


if __name__ == "__main__":
    unittest.main()

"""What compilers make of the device library. Needs no GPU."""

import ctypes
import functools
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
EXAMPLES = HERE.parents[1] / "examples"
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


@functools.cache
def gemm_ptx(number, *flags):
    return nvcc(EXAMPLES / f"gemm_sm{number}.cu", f"sm_{number}a", "-ptx", *flags).product.decode()


def gemm_kernel(number):
    return ptx.kernels(gemm_ptx(number, "-DNDEBUG"))["_Z4gemm7problem"]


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
            (nvcc, GPU / "pipeline_sm90.cu", "sm_90a", "-cubin", "-DNDEBUG"),
            (nvcc, GPU / "timeout_sm90.cu", "sm_90a", "-cubin"),
            # ptxas would say here if the library made it serialise the wgmma instructions.
            (nvcc, GPU / "gemm_sm90_benchmark.cu", "sm_90a", "-cubin", "-DNDEBUG"),
            (nvcc, EXAMPLES / "gemm_sm100.cu", "sm_100a", "-cubin"),
            (nvcc, HERE / "tmem_control.cu", "sm_100a", "-cubin"),
        ])

    def test_clang_generates_code_for_every_header(self):
        names = ["reduce.cu", "groups.cu", "mbarrier.cu", "tmem_sm100.cu"]
        sources = [*(GPU / name for name in names), EXAMPLES / "gemm_sm100.cu"]
        self.assert_all_compile([
            *((clang, source, "sm_100a", "-S", "-O0") for source in sources),
            (clang, EXAMPLES / "gemm_sm90.cu", "sm_90a", "-S", "-O0"),
        ])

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
            self.assertEqual(len(kernels), 5)
            for lines in kernels.values():
                for instruction in ("tcgen05.alloc", "tcgen05.dealloc", "tcgen05.relinquish"):
                    self.assertEqual(self.axes_guarding(lines, instruction), set("xyz"))

    def test_the_control_is_guarded_by_x_alone(self):
        lines = self.kernels_of(HERE / "tmem_control.cu", "sm_100a")["_Z12x_only_guardv"]
        for instruction in ("tcgen05.alloc", "tcgen05.dealloc"):
            self.assertEqual(self.axes_guarding(lines, instruction), {"x"})

    def test_counts_and_bytes_follow_from_the_types(self):
        # Pairs of full and empty. A cluster has 2 blocks, and a tcgen05 producer arrives twice.
        # A count of threads is no constant, since the last warp may be short.
        for number, counts in ((90, [1, 2 * 8] * 4), (100, [1, 2] * 4 + [2, None] * 2)):
            lines = gemm_kernel(number)
            groups, *rings = ptx.constants(lines, "mbarrier.init", -1)
            self.assertEqual((groups, rings), (None, counts))
            announced = set(ptx.constants(lines, "mbarrier.expect_tx", -1))
            self.assertEqual(announced, {128 * 64 * 2, 256 * 64 * 2})

    def test_only_a_debug_build_can_time_out(self):
        for word in ("%globaltimer", "vprintf", "trap;"):
            self.assertIn(word, gemm_ptx(100))
            for number in (90, 100):
                self.assertNotIn(word, gemm_ptx(number, "-DNDEBUG"))
        self.assertNotIn("%globaltimer", gemm_ptx(100, "-DCUDA_WARP_WAIT_TIMEOUT_MS=0"))

    def test_a_stage_is_released_only_after_the_wait_for_its_multiplies(self):
        # On hardware an early release goes unseen, since the next copy takes longer than they do.
        steps = re.findall(r"wgmma\.(?:commit|wait)_group[^;]*|mbarrier\.arrive\.shared::cluster",
                           " ".join(gemm_kernel(90)))
        commit, wait = (f"wgmma.{name}_group.sync.aligned" for name in ("commit", "wait"))
        release = ["mbarrier.arrive.shared::cluster"] * 2
        self.assertEqual(steps, [commit, commit, f"{wait} 1", *release, f"{wait} 0", *release])

    def test_tensor_memory_changes_hands_behind_its_fences(self):
        words = " ".join(line.split()[0] for line in gemm_kernel(100) if not line.endswith(":"))
        steps = " ".join(re.findall(r"tcgen05\.[\w:]+|mbarrier\.\w+|bar\.sync", words))
        before, after = (f"tcgen05.fence::{when}_thread_sync" for when in ("before", "after"))
        for sequence in (
            f"mbarrier.try_wait {after} tcgen05.ld",
            f"tcgen05.wait::ld tcgen05.wait::st {before} mbarrier.arrive",
            f"mbarrier.try_wait {after} {'tcgen05.mma ' * 4}tcgen05.commit",
            f"tcgen05.alloc {before} mbarrier.arrive mbarrier.try_wait {after}",
            f"{before} mbarrier.arrive mbarrier.try_wait {after} tcgen05.dealloc",
        ):
            self.assertIn(sequence, steps)
        # One for the groups and one for the ring that stays in the block; none for tensor memory.
        self.assertEqual(steps.count("bar.sync"), 2)

    def test_the_tcgen05_instruction_descriptor_decodes_as_the_tile(self):
        (descriptor,) = set(ptx.constants(gemm_kernel(100), "tcgen05.mma", 3))
        # PTX ISA 9.1, table 42, from bit 0: flags, D, -, A, B, flags, N / 8, -, M / 16, the rest.
        fields = []
        for width in (4, 2, 1, 3, 3, 4, 6, 1, 5, 3):
            descriptor, field = divmod(descriptor, 1 << width)
            fields.append(field)
        f32 = bf16 = 1
        self.assertEqual(fields, [0, f32, 0, bf16, bf16, 0, 256 // 8, 0, 128 // 16, 0])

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

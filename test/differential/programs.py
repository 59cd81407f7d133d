"""Puts many kernels into one file, and hands it to the linter or executes it."""

import bisect
import collections
import itertools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from contracts import OPERATIONS, Execution, can_be_judged

HERE = Path(__file__).resolve().parent
RUNTIME = HERE / "runtime"
INCLUDES = ["-std=c++17", "-w", f"-I{RUNTIME}", f"-I{HERE.parents[1] / 'include'}"]
# The traps show that the generator keeps its promise of defined behaviour.
UNDEFINED = "signed-integer-overflow,shift,integer-divide-by-zero,array-bounds"
# The number under which finish_kernel() is recorded.
FINISH = len(OPERATIONS)


class ToolError(Exception):
    pass


class Run(NamedTuple):
    """The executions of one operation on one set of inputs, of which there is at least one."""

    elects_lowest_lane: bool
    executions: list
    # Which of the sets of inputs in runtime/main.cpp it is.
    number: int = 0


def cuda_home():
    if home := os.environ.get("CUDA_HOME"):
        return Path(home)
    if nvcc := shutil.which("nvcc"):
        return Path(nvcc).resolve().parents[1]
    raise ToolError("no CUDA toolkit: set CUDA_HOME, or put nvcc on PATH")


def output_of(*command):
    try:
        result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(str(error)) from error
    if result.returncode != 0:
        details = result.stderr[:3000] or result.stdout[-300:]
        raise ToolError(f"{command[0]} ended with status {result.returncode}\n{details}")
    return result.stdout


def unit_of(kernels, header):
    """The text of a file, and the offset of each kernel in it."""
    text, offsets = f'#include "{header}"\n', []
    for number, kernel in enumerate(kernels):
        text += f"namespace k{number} {{\n"
        offsets.append(len(text))
        text += kernel + "}\n"
    return text, offsets


def lint(probe, kernels, with_helpers):
    """For each kernel, the probe's records, with offsets into the kernel's own text."""
    text, offsets = unit_of(kernels, "for_linter.cuh")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "kernels.cu"
        source.write_text(text)
        output = output_of(
            probe, f"--helpers={int(with_helpers)}", source, "--", *INCLUDES, "--cuda-device-only",
            "--cuda-gpu-arch=sm_100a", f"--cuda-path={cuda_home()}",
            "-isystem", cuda_home() / "include/cccl",
        )
    verdicts = [[] for _ in kernels]
    for record in map(json.loads, output.splitlines()):
        if record["offset"] < 0:
            raise ToolError(f"the linter's report belongs to no kernel: {record}")
        number = bisect.bisect(offsets, record["offset"]) - 1
        for edit in record.get("edits", ()):
            edit["begin"] -= offsets[number]
            edit["end"] -= offsets[number]
        verdicts[number].append(record)
    return verdicts


def read_logs(output, kernel_count):
    """Turns what runtime/main.cpp prints into a map from operation to runs, for each kernel."""
    truths = [collections.defaultdict(list) for _ in range(kernel_count)]
    rows = map(str.split, output.splitlines())
    for (kernel, number, lane), same_run in itertools.groupby(rows, lambda row: row[:3]):
        by_operation = collections.defaultdict(list)
        for _, _, _, operation, *sets, objects, users in same_run:
            fields = [*(int(bits, 16) for bits in sets), int(objects)]
            by_operation[int(operation)].append(Execution(*fields, live=0, users=int(users)))
        live = sum(execution.threads for execution in by_operation.pop(FINISH, []))
        for operation, logged in by_operation.items():
            name, executions = list(OPERATIONS)[operation], [e._replace(live=live) for e in logged]
            if can_be_judged(name, executions):
                truths[int(kernel)][name].append(Run(lane == "0", executions, int(number)))
    return truths


class Executor:
    """Compiles kernels with their operations recorded, and runs them."""

    def __init__(self, folder, on_gpu):
        self.on_gpu = on_gpu
        if on_gpu:
            self.compiler = [cuda_home() / "bin/nvcc", "-arch=sm_90", *INCLUDES]
            self.header, self.suffix, support = "on_gpu.cuh", ".cu", ["main.cpp"]
            # Generated kernels have no launch bounds, and blocks of up to 1024 threads.
            self.compiler.append("-maxrregcount=64")
        else:
            clang = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")) / "clang++"
            self.compiler = [clang, f"-fsanitize={UNDEFINED}", "-fsanitize-trap=all", *INCLUDES]
            self.header, self.suffix, support = "on_host.h", ".cpp", ["main.cpp", "on_host.cpp"]
        self.objects = [Path(folder) / f"{name}.o" for name in support]
        for name, product in zip(support, self.objects):
            output_of(*self.compiler, "-O2", "-c", RUNTIME / name, "-o", product)

    def execute(self, kernels):
        """For each kernel, a map from operation to the runs in which some thread performs it."""
        trials = "".join(
            f"{{k{number}::launch, {int('inputs: none' not in kernel)}, "
            f"{int('elect()' in kernel and not self.on_gpu)}}},\n"
            for number, kernel in enumerate(kernels)
        )
        with tempfile.TemporaryDirectory() as folder:
            source, program = Path(folder) / f"kernels{self.suffix}", Path(folder) / "kernels"
            source.write_text(
                f"{unit_of(kernels, self.header)[0]}const trial trials[]{{\n{trials}}};\n"
                f"const std::size_t trial_count = {len(kernels)};\n"
            )
            output_of(*self.compiler, source, *self.objects, "-o", program)
            return read_logs(output_of(program), len(kernels))

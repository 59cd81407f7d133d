"""Runs the kernels on a GPU, and keeps what became of them in a file."""

import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cases import RUNTIME, Case, ToolError, fingerprint, run_tool, unit_of

BATCH = 150


class Watchdog(NamedTuple):
    queues: int
    max_hung: int
    milliseconds: int


# A hung kernel holds a queue and at most 4 multiprocessors. On an H100, 24 of them leave room for a cluster of 4.
FOR_HANGS = Watchdog(queues=32, max_hung=24, milliseconds=20)
# The driver needs time to report a fault.
FOR_FAULTS = Watchdog(queues=8, max_hung=6, milliseconds=250)


@dataclass
class Outcomes:
    seed: int
    device: str
    # For each kernel: "ends", "hangs", "faults" and the name of the error, or "" if time ran out.
    results: list[str]
    fingerprints: list[str]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"count": len(self.results), **vars(self)}))


def load_outcomes(path: Path) -> Outcomes:
    try:
        saved = json.loads(path.read_text())
        return Outcomes(saved["seed"], saved["device"], saved["results"], saved["fingerprints"])
    except (ValueError, KeyError, TypeError) as error:
        raise ToolError(f"{path} was not written by --save-outcomes") from error


def nvcc() -> Path:
    if home := os.environ.get("CUDA_HOME"):
        return Path(home) / "bin/nvcc"
    if found := shutil.which("nvcc"):
        return Path(found)
    raise ToolError("no CUDA toolkit: set CUDA_HOME, or put nvcc on PATH")


def device_name() -> str:
    return run_tool("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader").stdout.splitlines()[0]


def build(cases: list[Case], folder: Path, runner: str = "run_kernels") -> Path:
    program = folder / f"from{cases[0].index}"
    source = program.with_suffix(".cu")
    launches = ", ".join(f"k{case.index}::launch" for case in cases)
    main = f"int main(int, char** arguments) {{ {runner}(arguments, {{{launches}}}); }}"
    source.write_text(f'{unit_of(cases)[0]}#include "runner.cuh"\n{main}\n')
    run_tool(nvcc(), "-std=c++17", "-w", "-gencode=arch=compute_90a,code=sm_90a", f"-I{RUNTIME}", source, "-o", program)
    return program


def execute(program: Path, count: int, watchdog: Watchdog, deadline: float) -> list[str]:
    results: list[str] = []
    while len(results) < count and time.monotonic() < deadline:
        lines = run_tool(program, *map(str, (len(results), *watchdog))).stdout.splitlines()
        if not lines:
            raise ToolError(f"{program} ran no kernel")
        results += lines
    return results


def run_on_gpu(seed: int, cases: list[Case], may_fault: set[int], seconds: float) -> Outcomes:
    """Each fault costs a new process, so the kernels that may fault come last."""
    deadline = time.monotonic() + seconds
    device = device_name()
    batches = []
    for watchdog in (FOR_HANGS, FOR_FAULTS):
        chosen = [case for case in cases if (case.index in may_fault) == (watchdog == FOR_FAULTS)]
        batches += [(chosen[first : first + BATCH], watchdog) for first in range(0, len(chosen), BATCH)]
    results = [""] * len(cases)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as compilers:
        # The watchdog's clock must not compete with the compilers.
        programs = list(compilers.map(lambda batch: build(batch[0], Path(folder)), batches))
        for program, (batch, watchdog) in zip(programs, batches):
            for case, result in zip(batch, execute(program, len(batch), watchdog, deadline)):
                results[case.index] = result
            print(f"run on the GPU: {sum(map(bool, results))} of {len(cases)}", file=sys.stderr)
    return Outcomes(seed, device, results, [fingerprint(case) for case in cases])

"""What the benchmarks share: a scratch folder, timed commands and the table of results."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from lsp_client import process_tree

ROOT = Path(__file__).resolve().parents[1]
ARCH = ["--", "-arch=sm_100a"]


@dataclass
class Usage:
    seconds: float
    kilobytes: int
    output: str
    cpu_seconds: float


def measure(*words: object) -> Usage:
    start = time.perf_counter()
    command = list(map(str, words))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    # A run that stopped early would look fast.
    if os.WIFSIGNALED(status) or "cuda-warp-unanalyzed]" in output or "fatal error: " in output:
        sys.exit(f"{words[0]} did not get through its input:\n{output}")
    return Usage(time.perf_counter() - start, usage.ru_maxrss, output, usage.ru_utime + usage.ru_stime)


class Bench:
    def __init__(self, build: Path, folder: Path, repeats: int, counts_cpu: bool) -> None:
        self.linter = build / "bin" / "cuda-warp-lint"
        self.plugin = build / "lib" / "libCudaWarpTidy.so"
        self.folder = folder
        self.repeats = range(repeats)
        self.counts_cpu = counts_cpu
        self.missed = False

    def seconds(self, run: Usage) -> float:
        return run.cpu_seconds if self.counts_cpu else run.seconds

    def clock(self, server: int) -> float:
        if not self.counts_cpu:
            return time.perf_counter()
        # Each process's user and system time, and those of its children that have ended.
        fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15] for pid in process_tree(server)]
        return sum(int(ticks) for own in fields for ticks in own) / os.sysconf("SC_CLK_TCK")

    def report(self, name: str, measured: float, base: float, unit: str, target: float, at_least: bool = False) -> None:
        ratio = measured / base
        met = ratio >= target if at_least else ratio <= target
        self.missed |= not met
        goal = f"{'>=' if at_least else '<='} {target}"
        print(f"{name:40} {ratio:7.3f}  {goal:8} {'met' if met else 'MISSED':7}"
              f"{measured:.4g} {unit} / {base:.4g} {unit}", flush=True)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def translate(self, *words: object) -> list[list[str]]:
        """Clang's commands for these arguments of the linter. They also serve tidy() from now on."""
        database = self.folder / "clang" / "compile_commands.json"
        subprocess.run([self.linter, f"--emit-compile-commands={database}", "--config={}", *map(str, words)],
                       check=True, capture_output=True)
        return [entry["arguments"] for entry in json.loads(database.read_text())]

    def tidy(self, checks: str, *words: object) -> Usage:
        return measure("clang-tidy-22", f"--load={self.plugin}", "-p", self.folder / "clang",
                       "--config={}", f"-checks=-*,{checks}", *words)

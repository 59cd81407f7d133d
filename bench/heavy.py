"""Units that include PyTorch or CUTLASS: cold, after an edit, and ten at a time."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

import workloads
from harness import ROOT, Bench, Usage, measure
from lsp_client import Client

UNITS = 10


def torch_flags() -> list[str]:
    """As torch's BuildExtension gives them."""
    include = Path(os.environ["TORCH_PREFIX"], "include")
    folders = [include, include / "torch/csrc/api/include", *include.glob("python3*")]
    macros = ["TORCH_EXTENSION_NAME=extension", "__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
              "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__"]
    return ["--", "-arch=sm_100a", "-std=c++20", "--expt-relaxed-constexpr",
            *(f"-I{folder}" for folder in folders), *(f"-D{macro}" for macro in macros)]


def expect_faults(edit: int, codes: list[str]) -> None:
    if codes != ["cuda-warp-linear"] * (edit % 2):
        sys.exit(f"edit {edit} gave {codes}")


def edit_in_editor(bench: Bench, source: Path, text: Callable[[int], str], flags: list[str]) -> list[float]:
    client = Client([bench.linter, "lsp", *flags], bench.folder)
    client.patience_seconds = 600
    client.initialize()
    client.open(source, text(0))
    client.diagnostics(source)
    seconds = []
    for edit in range(1, len(bench.repeats) + 2):
        start = bench.clock(client.process.pid)
        client.change(source, text(edit))
        expect_faults(edit, [entry["code"] for entry in client.diagnostics(source)])
        seconds.append(bench.clock(client.process.pid) - start)
    client.stop()
    return seconds


def one_unit(bench: Bench, name: str, text: Callable[[int], str], flags: list[str], cold: float, edited: float) -> None:
    source, cache = bench.write("heavy.cu", text(0)), bench.folder / "cache"
    [command] = bench.translate(source, *flags)

    def lint(edit: int) -> Usage:
        if not edit:
            shutil.rmtree(cache, ignore_errors=True)
        source.write_text(text(edit))
        run = measure(bench.linter, f"--cache-dir={cache}", source, *flags)
        expect_faults(edit, ["cuda-warp-linear"] * run.output.count("[cuda-warp-linear]"))
        return run

    rounds = [(measure(*command), lint(0), measure(bench.linter, "--no-cache", source, *flags)) for _ in bench.repeats]
    parses, colds, uncached = zip(*rounds)
    edits = [lint(edit) for edit in range(1, len(bench.repeats) + 2)]
    parse = median(map(bench.seconds, parses))
    bench.report(f"{name}: cold, --no-cache", median(map(bench.seconds, uncached)), parse, "s", cold)
    bench.report(f"{name}: cold, filling the cache", median(map(bench.seconds, colds)), parse, "s", cold)
    for where, (first, *later) in [("command line", list(map(bench.seconds, edits))),
                                   ("editor", edit_in_editor(bench, source, text, flags))]:
        bench.report(f"{name}: first edit, {where}", first, parse, "s", edited)
        bench.report(f"{name}: later edits, {where}", median(later), parse, "s", edited)
    bench.report(f"{name}: peak memory", max(run.kilobytes for run in [*uncached, *colds, *edits]) / 1024,
                 parses[0].kilobytes / 1024, "MiB", 1)


def torch(bench: Bench) -> None:
    one_unit(bench, "PyTorch", workloads.torch_extension, torch_flags(), cold=0.4, edited=0.05)


def cutlass(bench: Bench) -> None:
    gemm = (ROOT / "test/driver/inputs/cutlass_gemm.cu").read_text()
    one_unit(bench, "CUTLASS", lambda edit: gemm + workloads.edited_launch(edit),
             ["--", "-arch=sm_100a", "--expt-relaxed-constexpr", "-I", os.environ["CUTLASS_INCLUDE"]],
             cold=0.7, edited=0.4)


def shared(bench: Bench) -> None:
    """The units differ in a constant, so a few parses stand for all ten."""
    sources = [bench.write(f"shared/{n}.cu", workloads.torch_extension(n)) for n in range(UNITS)]
    commands = bench.translate(*sources, *torch_flags())
    rounds = [(measure(*commands[repeat % UNITS]), measure(bench.linter, "-j1", "--no-cache", *sources, *torch_flags()))
              for repeat in bench.repeats]
    parses, runs = zip(*rounds)
    if any(run.output.count("[cuda-warp-linear]") != UNITS // 2 for run in runs):
        sys.exit(f"every other unit should have a finding:\n{runs[0].output}")
    bench.report(f"{UNITS} PyTorch units: cold -j1", median(map(bench.seconds, runs)),
                 UNITS * median(map(bench.seconds, parses)), "s", 0.3)

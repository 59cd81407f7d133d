"""The cost of the checks themselves, in stock clang-tidy, and how it grows."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median

import workloads
from harness import ARCH, ROOT, Bench, Usage, measure


def analyse(bench: Bench, source: Path) -> Usage:
    """The seconds are those of the checks alone, from clang-tidy's profile."""
    profiles = bench.folder / "profiles"
    usage = bench.tidy("cuda-warp-*", "--enable-check-profile", f"--store-check-profile={profiles}", source)
    [profile] = [json.loads(path.read_text())["profile"] for path in profiles.iterdir()]
    shutil.rmtree(profiles)
    usage.seconds = sum(value for key, value in profile.items() if key.endswith(".wall"))
    return usage


def compare_with_parse(bench: Bench, name: str, source: Path, *flags: str, target: float = 0.1) -> None:
    [command] = bench.translate(source, *ARCH, *flags)
    parses, checks = zip(*((measure(*command), analyse(bench, source)) for _ in bench.repeats))
    bench.report(f"analysis / parse, {name}", median(run.seconds for run in checks),
                 median(run.seconds for run in parses), "s", target)
    # Clang-tidy wants one check, and this one only watches the preprocessor.
    bare = bench.tidy("misc-header-include-cycle", source)
    bench.report(f"memory with / without, {name}", checks[0].kilobytes / 1024, bare.kilobytes / 1024, "MiB", 1.2)


def share(bench: Bench) -> None:
    compare_with_parse(bench, "small kernels", bench.write("small.cu", workloads.ordinary_unit(0)))
    compare_with_parse(bench, "tiled SGEMM", bench.write("sgemm.cu", workloads.SGEMM), target=1)
    compare_with_parse(bench, "CUTLASS GEMM", ROOT / "test/driver/inputs/cutlass_gemm.cu",
                       "--expt-relaxed-constexpr", "-I", os.environ["CUTLASS_INCLUDE"], target=0.15)


def grow(bench: Bench, name: str, generate: Callable[[int], str], size: int, factor: int) -> None:
    sources = [bench.write(f"scaled{count}.cu", generate(count)) for count in (factor * size, size)]
    bench.translate(*sources, *ARCH)
    rounds = [[analyse(bench, source).seconds for source in sources] for _ in bench.repeats]
    large, small = map(median, zip(*rounds))
    bench.report(name, large, small, "s", 1.1 * factor)


def scaling(bench: Bench) -> None:
    for name, generate, size in [("kernels", workloads.many_kernels, 20),
                                 ("launches", workloads.many_launches, 20),
                                 ("fixes in a kernel", workloads.many_fixes, 40),
                                 ("call depth", workloads.deep_calls, 15),
                                 ("stages", lambda count: workloads.pipeline(stages=count, trips=2 * count), 20),
                                 ("trips", lambda count: workloads.pipeline(trips=count), 200)]:
        grow(bench, f"ten times the {name}", generate, size, 10)
    grow(bench, "eight times the cluster", lambda count: workloads.pipeline(cluster=count), 1, 8)

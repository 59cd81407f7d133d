"""The command line on a project: cold, from its cache, and on two cores."""

import re
import shutil
import sys
from statistics import median

import workloads
from harness import ARCH, Bench, Usage, measure

UNITS = 24


def findings(output: str) -> set[str]:
    return set(re.findall(r"^.*: warning: .*\[cuda-warp-.*$", output, re.MULTILINE))


def project(bench: Bench) -> None:
    sources = [bench.write(f"project/{n}.cu", workloads.ordinary_unit(n)) for n in range(UNITS)]
    commands = bench.translate(*sources, *ARCH)
    cache = bench.folder / "cache"

    def lint(jobs: int, cold: bool) -> Usage:
        if cold:
            shutil.rmtree(cache, ignore_errors=True)
        return measure(bench.linter, f"-j{jobs}", f"--cache-dir={cache}", *sources, *ARCH)

    # Clang-tidy parses every body and has no prelude, so it shows that the short cuts change nothing.
    expected = findings(bench.tidy("cuda-warp-*", *sources).output)
    rounds = []
    for _ in bench.repeats:
        parse = sum(measure(*command).seconds for command in commands)
        runs = [lint(1, cold=True), lint(1, cold=False), lint(2, cold=True)]
        for run in runs:
            if findings(run.output) != expected or len(expected) != UNITS:
                sys.exit(f"the findings differ from clang-tidy's, or are not one for each unit:\n{run.output}")
        rounds.append([parse, *(run.seconds for run in runs)])
    parse, cold, warm, two = map(median, zip(*rounds))
    bench.report(f"cold -j1 / parse, {UNITS} units", cold, parse, "s", 0.7)
    bench.report("second run / cold -j1", warm, cold, "s", 0.05)
    bench.report("cold -j1 / cold -j2", cold, two, "s", 1.7, at_least=True)

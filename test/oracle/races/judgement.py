"""Holds the linter's verdicts, or those of compute-sanitizer's racecheck, against the simulator's."""

import collections
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import ToolError, run_tool
from comparison import FALSE_WARNING, FOUND, MIN_FOUND, MISSED, UNDECIDED, print_problem, print_table
from gpu import build, device_name, nvcc
from linter import Verdict
from races.kernels import CORRECT, FENCELESS, HARMLESS, LIFETIME, RACING, ROWS, Truth

FAULTY, SOUND = (RACING, FENCELESS, LIFETIME), (CORRECT, HARMLESS)
HAZARD, NO_HAZARD = "hazard", "none"
KERNELS_IN_A_PROGRAM = 40
# The exit status that racecheck is told to give for a hazard.
HAZARD_STATUS = 9


def compare_linter(seed: int, truths: list[Truth], verdicts: list[Verdict]) -> bool:
    """Whether the linter passes."""
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    for truth, verdict in zip(truths, verdicts):
        counts[truth.row, "kernels"] += 1
        counts[truth.row, UNDECIDED] += not verdict.races.startswith(("races checked", "races faulty"))
        if verdict.warnings and truth.row in SOUND:
            counts[truth.row, FALSE_WARNING] += 1
            print_problem(seed, truth.case, f"false warning: {verdict.warnings[0]}")
        elif verdict.warnings:
            counts[truth.row, FOUND] += 1
        elif truth.row in FAULTY:
            counts[truth.row, MISSED] += 1
            faults = ", ".join(sorted(truth.faults))
            print_problem(seed, truth.case, f"missed: {faults}; {verdict.races or 'no line of coverage'}")
    print_table("the linter", ROWS, ["kernels", FOUND, MISSED, UNDECIDED, FALSE_WARNING], counts)
    found, faulty = (sum(counts[row, column] for row in FAULTY) for column in (FOUND, "kernels"))
    false_warnings = sum(counts[row, FALSE_WARNING] for row in SOUND)
    print(f"{len(truths)} kernels, {false_warnings} false warnings, {found} of {faulty} faults found")
    return false_warnings == 0 and found >= MIN_FOUND * faulty


def racecheck(program: Path, number: int) -> str:
    sanitizer = nvcc().with_name("compute-sanitizer")
    flags = ["--tool=racecheck", f"--error-exitcode={HAZARD_STATUS}"]
    report = run_tool(sanitizer, *flags, program, str(number), statuses=(0, HAZARD_STATUS)).stdout
    if "ends" not in report.splitlines():
        raise ToolError(f"kernel {number} of {program.name} did not end\n{report}")
    return NO_HAZARD if "SUMMARY: 0 hazards" in report else HAZARD


def compare_racecheck(seed: int, truths: list[Truth]) -> None:
    """Each kernel runs in a process of its own, so that a report belongs to one kernel."""
    device, cases = device_name(), [truth.case for truth in truths]
    batches = [cases[first : first + KERNELS_IN_A_PROGRAM] for first in range(0, len(cases), KERNELS_IN_A_PROGRAM)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        programs = pool.map(lambda batch: build(batch, Path(folder), "run_one_kernel"), batches)
        runs = [(program, number) for program, batch in zip(programs, batches) for number in range(len(batch))]
        results = list(pool.map(lambda run: racecheck(*run), runs))
    compared = [(truth, result) for truth, result in zip(truths, results) if truth.row in (RACING, *SOUND)]
    disputed = [(truth, result) for truth, result in compared if (result == HAZARD) != (truth.row == RACING)]
    for truth, result in disputed:
        print_problem(seed, truth.case, f"among the {truth.row}; racecheck reports {result}")
    counts = collections.Counter((truth.row, result) for truth, result in zip(truths, results))
    print_table("racecheck", ROWS, [HAZARD, NO_HAZARD], counts)
    print(f"racecheck on {device} agrees on {len(compared) - len(disputed)} of {len(compared)} kernels")

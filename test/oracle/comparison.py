"""Holds the linter's verdicts against execution, and the simulator against a GPU."""

import collections
from dataclasses import dataclass

from cases import Case
from linter import Verdict
from machine import ENDS, FAULTS, HANGS

Rows = tuple[str, ...]
MIN_FOUND = 0.99
CORRECT, ALWAYS, SOMETIMES, ONLY_FAULTS, NEVER = ROWS = (
    "correct kernels",
    "mutants that always hang",
    "mutants that sometimes hang",
    "mutants that can only fault",
    "mutants that never hang",
)
FOUND, MISSED, UNDECIDED, FALSE_WARNING = "found", "missed", "undecided", "false warnings"


@dataclass
class Trial:
    case: Case
    simulated: frozenset[str]
    # Empty if the kernel did not run on a GPU.
    on_gpu: str = ""
    verdict: Verdict | None = None

    def row(self, outcomes: frozenset[str]) -> str:
        if HANGS in outcomes:
            return ALWAYS if len(outcomes) == 1 else SOMETIMES
        if FAULTS in outcomes:
            return ONLY_FAULTS
        return NEVER if self.case.kernel.mutation else CORRECT

    def is_disputed(self) -> bool:
        """Whether the GPU or the linter claims an outcome that the simulator has not seen."""
        warned = self.verdict is not None and self.verdict.has("deadlock")
        return self.all_outcomes() != self.simulated or (warned and self.simulated == {ENDS})

    def all_outcomes(self) -> frozenset[str]:
        return self.simulated.union(self.on_gpu.split()[:1])


def print_table(corner: str, rows: Rows, columns: list[str], counts: collections.Counter[tuple[str, str]]) -> None:
    print(f"{corner:28}", *(f"{column:>9}" for column in columns))
    for row in rows:
        print(f"{row:28}", *(f"{counts[row, column]:>{max(9, len(column))}}" for column in columns))


def print_problem(seed: int, case: Case, problem: str) -> None:
    print(f"seed {seed}, kernel {case.index} ({case.kernel.mutation or 'not mutated'}): {problem}")


def judge(row: str, verdict: Verdict) -> list[str]:
    """The columns in which a kernel counts."""
    columns = [] if verdict.order.startswith(("order checked", "order faulty")) else [UNDECIDED]
    reported = verdict.has("deadlock") or verdict.has("barrier")
    if row in (ALWAYS, SOMETIMES):
        columns.append(FOUND if reported else MISSED)
    elif row == ONLY_FAULTS and reported:
        columns.append(FOUND)
    elif (row == NEVER and verdict.has("deadlock")) or (row == CORRECT and verdict.warnings):
        columns.append(FALSE_WARNING)
    return columns


def compare_linter(seed: int, trials: list[Trial]) -> bool:
    """Whether the linter passes."""
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    hung_on_gpu: collections.Counter[bool] = collections.Counter()
    for trial in trials:
        verdict, row = trial.verdict or Verdict(), trial.row(trial.all_outcomes())
        columns = judge(row, verdict)
        counts.update((row, column) for column in ("kernels", *columns))
        if trial.on_gpu == HANGS:
            hung_on_gpu[FOUND in columns] += 1
        if FALSE_WARNING in columns:
            print_problem(seed, trial.case, f"false warning: {verdict.warnings[0]}")
        elif MISSED in columns:
            frequency = "always" if row == ALWAYS else "sometimes"
            print_problem(seed, trial.case, f"missed, {frequency} hangs; {verdict.order or 'no line of coverage'}")
    print_table("the linter", ROWS, ["kernels", FOUND, MISSED, UNDECIDED, FALSE_WARNING], counts)
    found, hangs = (counts[ALWAYS, column] + counts[SOMETIMES, column] for column in (FOUND, "kernels"))
    false_warnings = sum(counts[row, FALSE_WARNING] for row in ROWS)
    on_gpu = f" ({hung_on_gpu[True]} of the {hung_on_gpu.total()} on the GPU)" if hung_on_gpu else ""
    print(f"{len(trials)} kernels, {false_warnings} false warnings, {found} of {hangs} hangs found{on_gpu}")
    return false_warnings == 0 and found >= MIN_FOUND * hangs


def compare_gpu(seed: int, trials: list[Trial], device: str) -> bool:
    """Whether the simulator foresaw everything that the GPU did."""
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    executed = [trial for trial in trials if trial.on_gpu]
    surprises = [trial for trial in executed if trial.all_outcomes() != trial.simulated]
    counts.update((trial.row(trial.simulated), trial.on_gpu.split()[0]) for trial in executed)
    for trial in surprises:
        foreseen = " or ".join(sorted(trial.simulated))
        print_problem(seed, trial.case, f"{trial.on_gpu} on the GPU; simulated, it {foreseen}")
    print_table("the GPU", ROWS, [ENDS, HANGS, FAULTS], counts)
    print(f"{len(executed)} kernels on {device}, {len(surprises)} outcomes that the simulator did not foresee")
    return not surprises

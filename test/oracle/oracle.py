"""Checks cuda-warp-deadlock, or cuda-warp-race and cuda-warp-lifetime, against the execution of random kernels."""

import argparse
import math
import os
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

from cases import Case, ToolError, case_of, fingerprint, unit_of
from comparison import Trial, compare_gpu, compare_linter, print_problem
from gpu import Outcomes, load_outcomes, run_on_gpu
from linter import Verdict, lint
from machine import ENDS, FAULTS
from races import judgement
from races.kernels import truth_of
from schedules import simulate

BATCH = 50
# The kernels for races are smaller, so more of them share the parse of a file's headers.
RACE_BATCH = 250
# The pipelines take no care of their data.
CONFIG = "{Checks: '-cuda-warp-race,-cuda-warp-lifetime'}"
# The simulator lets no bulk store outlive its block.
RACE_CONFIG = "{CheckOptions: {cuda-warp-lifetime.Pedantic: true}}"
# A disputed kernel gets so many times the schedules.
APPEAL = 25
ROOT = Path(__file__).resolve().parents[2]


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--races", action="store_true", help="test the checks for races and lifetime, in place of that for hangs")
    add("--seed", type=natural, default=1)
    add("--count", type=natural, default=400, help="how many kernels to generate")
    add("--schedules", type=natural, default=40, help="how many schedules to simulate for each kernel")
    add("--lint", type=Path, default=ROOT / "build/bin/cuda-warp-lint", metavar="PATH", help="the linter to test")
    add("--show", type=natural, metavar="INDEX", help="print this kernel of the seed, and what becomes of it")
    add(
        "--gpu", action="store_true", help="execute on an sm_90 GPU too; with --races, under racecheck, and do not lint"
    )
    add("--gpu-seconds", type=natural, default=math.inf, metavar="N", help="leave out the kernels that remain by then")
    add("--save-outcomes", type=Path, metavar="FILE", help="with --gpu: keep the outcomes, and leave linting for later")
    add("--load-outcomes", type=Path, metavar="FILE", help="take the seed, the count and a GPU's outcomes from a file")
    options = parser.parse_args()
    if options.count == 0 or options.schedules == 0:
        parser.error("--count and --schedules must be at least 1")
    if options.save_outcomes and not options.gpu:
        parser.error("--save-outcomes needs --gpu")
    if options.load_outcomes and options.gpu:
        parser.error("--load-outcomes takes the place of --gpu")
    if options.races and (options.save_outcomes or options.load_outcomes or options.gpu_seconds != math.inf):
        parser.error("--save-outcomes, --load-outcomes and --gpu-seconds do not go with --races")
    return options


def trial_of(options: argparse.Namespace, index: int) -> Trial:
    case = case_of(options.seed, index)
    return Trial(case, simulate(case.kernel, options.schedules))


def settle_disputes(options: argparse.Namespace, trials: list[Trial], pool: Executor) -> None:
    disputed = [trial for trial in trials if trial.is_disputed()]
    kernels = [trial.case.kernel for trial in disputed]
    for trial, outcomes in zip(disputed, pool.map(partial(simulate, count=APPEAL * options.schedules), kernels)):
        trial.simulated = outcomes


def show(case: Case, outcome: str) -> None:
    print(f"// {case.kernel.mutation or 'not mutated'}: {outcome}")
    for line in case.difference():
        print(f"// {line}")
    print(unit_of([case])[0], end="")


def gpu_outcomes(options: argparse.Namespace, trials: list[Trial]) -> Outcomes:
    may_fault = {trial.case.index for trial in trials if FAULTS in trial.simulated}
    outcomes = run_on_gpu(options.seed, [trial.case for trial in trials], may_fault, options.gpu_seconds)
    if options.save_outcomes:
        outcomes.save(options.save_outcomes)
    return outcomes


def verdicts_of(linter: Path, config: str, cases: list[Case], batch_size: int, pool: Executor) -> list[Verdict]:
    batches = [cases[first : first + batch_size] for first in range(0, len(cases), batch_size)]
    return [verdict for batch in pool.map(partial(lint, linter, config), batches) for verdict in batch]


def check_races(options: argparse.Namespace, pool: Executor) -> int:
    if options.show is not None:
        truth = truth_of(options.seed, options.show)
        show(truth.case, "; ".join([f"among the {truth.row}", *sorted(truth.faults)]))
        return 0
    truths = list(pool.map(partial(truth_of, options.seed), range(options.count), chunksize=50))
    if options.gpu:
        judgement.compare_racecheck(options.seed, truths)
        return 0
    verdicts = verdicts_of(options.lint, RACE_CONFIG, [truth.case for truth in truths], RACE_BATCH, pool)
    return int(not judgement.compare_linter(options.seed, truths, verdicts))


def check_hangs(options: argparse.Namespace, pool: Executor) -> int:
    outcomes = load_outcomes(options.load_outcomes) if options.load_outcomes else None
    if outcomes:
        options.seed, options.count = outcomes.seed, len(outcomes.results)
    if options.show is not None:
        trial = trial_of(options, options.show)
        show(trial.case, " or ".join(sorted(trial.simulated)))
        return 0

    trials = list(pool.map(partial(trial_of, options), range(options.count), chunksize=10))
    for trial in trials:
        if not trial.case.kernel.mutation and trial.simulated != {ENDS}:
            print_problem(options.seed, trial.case, "does not always end")
            raise ToolError("the generator or the simulator is wrong")
    if options.gpu:
        outcomes = gpu_outcomes(options, trials)
    if outcomes:
        if outcomes.fingerprints != [fingerprint(trial.case) for trial in trials]:
            raise ToolError(f"{options.load_outcomes} is about other kernels: the generator has changed")
        for trial, result in zip(trials, outcomes.results):
            trial.on_gpu = result
    if not options.save_outcomes:
        verdicts = verdicts_of(options.lint, CONFIG, [trial.case for trial in trials], BATCH, pool)
        for trial, verdict in zip(trials, verdicts):
            trial.verdict = verdict
    settle_disputes(options, trials, pool)

    passed = compare_gpu(options.seed, trials, outcomes.device) if outcomes else True
    if not options.save_outcomes:
        passed &= compare_linter(options.seed, trials)
    return int(not passed)


if __name__ == "__main__":
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as processes:
        try:
            chosen = parse_options()
            sys.exit((check_races if chosen.races else check_hangs)(chosen, processes))
        except (ToolError, OSError) as error:
            processes.shutdown(cancel_futures=True)
            print(f"oracle: {error}", file=sys.stderr)
            sys.exit(2)

"""Checks the linter against the execution of random kernels."""

import argparse
import collections
import json
import os
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from generator.choices import Choices, simpler
from generator.kernels import write_kernel
from judge import (
    BAD_FIX,
    DEAD_CODE,
    FALSE_PROOF,
    FALSE_WARNING,
    MISS,
    RAGGED_MISS,
    UNANALYSED,
    WRONG_SET,
    has_variant,
    judge,
    variant_of,
)
from programs import HERE, Executor, ToolError, lint

BATCH = 125
MAX_MISSED = 0.01
MAX_PRINTED = 20


def natural(text):
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def parse_options():
    parser = argparse.ArgumentParser(prog="./dev differential", description=__doc__)
    add = parser.add_argument
    add("--seed", type=natural, default=1)
    add("--count", type=natural, default=1000, help="how many kernels to generate")
    add("--gpu", action="store_true", help="execute on an sm_90 GPU, with cross-lane kernels only")
    add("--minimise", type=natural, metavar="N", help="print kernel N of the seed, shrunk")
    add("--replay", type=Path, nargs="+", metavar="FILE", help="check saved kernels instead")
    add("--save-verdicts", type=Path, metavar="FILE", help="lint, and leave execution for later")
    add("--load-verdicts", type=Path, metavar="FILE", help="execute, with no need of the linter")
    add("--probe", type=Path, default=HERE.parents[1] / "build/bin/differential-probe",
        help="the build of the analysis to test")
    options = parser.parse_args()
    if options.count == 0:
        parser.error("--count must be at least 1")
    return options


def choices_for(options, number):
    return Choices(random.Random(f"{options.seed}/{number}"))


def generate_and_lint(options, first):
    numbers = range(first, min(first + BATCH, options.count))
    kernels = [write_kernel(choices_for(options, number), options.gpu) for number in numbers]
    return kernels, lint(options.probe, kernels, uses_helpers(first))


def uses_helpers(number):
    """Fixes call the library in every other batch, and spell the formula out in the rest."""
    return number // BATCH % 2 == 0


def compare(executor, batch):
    kernels, verdicts = batch
    variants = [
        [variant_of(kernel, record) for record in records if has_variant(record)]
        for kernel, records in zip(kernels, verdicts)
    ]
    texts = list(dict.fromkeys(kernels + [text for texts in variants for text in texts if text]))
    truths = dict(zip(texts, executor.execute(texts)))
    return [
        judge(kernel, records, truths[kernel], [truths.get(text) for text in texts])
        for kernel, records, texts in zip(kernels, verdicts, variants)
    ]


def minimise(options, executor):
    """Shrinks a kernel for as long as it keeps the kind of its first problem."""

    def problems_of(kernels):
        verdicts = lint(options.probe, kernels, uses_helpers(options.minimise))
        return [dict(outcome.problems) for outcome in compare(executor, (kernels, verdicts))]

    def write(choose):
        return write_kernel(choose, options.gpu), choose.tree()

    kernel, tree = write(choices_for(options, options.minimise))
    problems = problems_of([kernel])[0]
    kind = next(iter(problems), None)
    while kind:
        candidates = dict(write(Choices(replay=edited)) for edited in simpler(tree))
        shorter = sorted((text for text in candidates if len(text) < len(kernel)), key=len)
        batches = (shorter[first:first + BATCH] for first in range(0, len(shorter), BATCH))
        results = (pair for batch in batches for pair in zip(batch, problems_of(batch)))
        best = next((pair for pair in results if kind in pair[1]), None)
        if best is None:
            print(f"// {kind}: {problems[kind]}\n{kernel}", end="")
            return 1
        kernel, problems = best
        tree = candidates[kernel]
    print(f"// no disagreement\n{kernel}", end="")
    return 0


def report(names, outcomes, max_missed):
    total = sum((outcome.counts for outcome in outcomes), collections.Counter())
    printed = collections.Counter()
    for name, outcome in zip(names, outcomes):
        for kind, details in outcome.problems:
            printed[kind] += 1
            if printed[kind] <= MAX_PRINTED:
                print(f"{name}: {kind}: {details[:200]}")
    print(
        f"{total['kernels']} kernels ({total[UNANALYSED]} unanalysed), "
        f"{total[FALSE_WARNING]} false warnings, {total[WRONG_SET]} wrong thread sets, "
        f"{total[FALSE_PROOF]} false proofs in {total['proved']}, "
        f"{total[BAD_FIX]} bad fixes in {total['fixes']}, "
        f"{total[MISS]} misses in {total['faults']} input-independent faults, "
        f"{total[RAGGED_MISS]} misses in {total['ragged faults']} ragged faults, {total['witnesses']} witnesses run, "
        f"{total['undecided']} undecided sites in {total['sites']}, "
        f"{total[DEAD_CODE]} warnings on dead code"
    )
    disagrees = any(total[kind] for kind in (FALSE_WARNING, WRONG_SET, FALSE_PROOF, BAD_FIX))
    misses_too_many = (total[MISS] > max_missed * total["faults"]
                       or total[RAGGED_MISS] > max_missed * total["ragged faults"])
    return int(disagrees or misses_too_many)


def load_verdicts(path):
    try:
        return json.loads(path.read_text())["batches"]
    except (ValueError, KeyError, TypeError) as error:
        raise ToolError(f"{path} was not written by --save-verdicts") from error


def main(options, folder, pool):
    if options.minimise is not None:
        return minimise(options, Executor(folder, options.gpu))
    if options.replay:
        kernels = [path.read_text(encoding="ascii") for path in options.replay]
        batches = [(kernels, lint(options.probe, kernels, with_helpers=True))]
    elif options.load_verdicts:
        batches = load_verdicts(options.load_verdicts)
    else:
        firsts = range(0, options.count, BATCH)
        batches = list(pool.map(partial(generate_and_lint, options), firsts))
    if options.save_verdicts:
        options.save_verdicts.write_text(json.dumps({"batches": batches}))
        return 0

    results = pool.map(partial(compare, Executor(folder, options.gpu)), batches)
    outcomes = [outcome for batch in results for outcome in batch]
    if options.replay:
        return report(options.replay, outcomes, max_missed=0)
    return report([f"kernel {number}" for number in range(len(outcomes))], outcomes, MAX_MISSED)


if __name__ == "__main__":
    workers = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(workers) as processes:
        try:
            sys.exit(main(parse_options(), scratch, processes))
        except (ToolError, OSError, UnicodeError) as error:
            processes.shutdown(cancel_futures=True)
            print(f"differential: {error}", file=sys.stderr)
            sys.exit(2)

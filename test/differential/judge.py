"""Compares what the linter says of a kernel with what its execution shows."""

import collections
import functools
import operator
import re
from typing import NamedTuple

from contracts import OPERATIONS, STORE, describe

FALSE_WARNING = "false warning"
WRONG_SET = "wrong thread set"
FALSE_PROOF = "false proof"
BAD_FIX = "bad fix"
MISS = "miss"
RAGGED_MISS = "ragged miss"
UNANALYSED = "unanalysed"
DEAD_CODE = "warning on dead code"


class Outcome(NamedTuple):
    counts: collections.Counter
    # Pairs of a kind and its details.
    problems: list


def has_open_shape(kernel):
    return "inputs: shape" in kernel


def in_judged_shape(runs, kernel):
    """With a run-time extent, the linter speaks of the shape of the first run."""
    return [run for run in runs if run.number == 0] if has_open_shape(kernel) else runs


def operation_of(record):
    return next((name for name in OPERATIONS if record["operation"].startswith(name)), None)


def apply_fix(kernel, edits):
    """None when an edit lies outside the kernel's own text."""
    if any(edit["begin"] < 0 or edit["end"] > len(kernel) for edit in edits):
        return None
    for edit in sorted(edits, key=lambda edit: (edit["begin"], edit["end"]))[::-1]:
        kernel = kernel[: edit["begin"]] + edit["text"] + kernel[edit["end"]:]
    return kernel


def variant_of(kernel, record):
    """The kernel with a finding's fix applied, or with its launch held to the finding's witness."""
    if "edits" in record:
        return apply_fix(kernel, record["edits"])
    settings = [f"in.blocks = {record['witness']['block'] + 1};"]
    for name, number in record["witness"]["numbers"].items():
        if name.startswith("data["):
            settings.append(f"set_data(in, {name[5:-1]}, {number});")
        elif name != "known":
            settings.append(f"in.{name} = {number};")
    return kernel.replace("  LAUNCH(", f"  {' '.join(settings)}\n  LAUNCH(")


def has_variant(record):
    return "edits" in record or "witness" in record


def check_witness(name, finding, runs, kernel):
    """`runs` are those of the kernel on the witness."""
    size = finding["witness"]["numbers"].get("n")
    if (stated := re.search(r"n is a multiple of (\d+)", kernel)) and size % int(stated[1]):
        yield FALSE_WARNING, f"{name} is reported for n = {size}, which the program excludes"
    elif not runs and "inputs: ragged" in kernel:
        yield FALSE_WARNING, f"{name} is reported for n = {size}, where nobody runs it"
    else:
        yield from check_warning(name, finding, runs, kernel)


def check_sites(name, sites, runs, kernel):
    if not sites:
        if in_judged_shape(runs, kernel):
            yield WRONG_SET, f"{name} is executed, but the linter lists no such site"
        return
    claimed = functools.reduce(operator.or_, (int(site["threads"], 16) for site in sites))
    is_exact = len(sites) == 1 and sites[0]["exact"]
    # The linter shows an election as its lowest lane.
    comparable = [run for run in in_judged_shape(runs, kernel) if run.elects_lowest_lane]
    for execution in (e for run in comparable for e in run.executions):
        if execution.threads & ~claimed or (is_exact and execution.threads != claimed):
            claim = f"{'exactly' if is_exact else 'at most'} {describe(claimed)}"
            yield WRONG_SET, f"{name} runs on {describe(execution.threads)}, not {claim}"
            break
    if all(site["status"] in ("proved", "unreached") for site in sites):
        for run in runs:
            if not OPERATIONS[name](run.executions):
                threads = " then ".join(describe(e.threads) for e in run.executions)
                yield FALSE_PROOF, f"{name} is called correct, but runs on {threads}"
                break


def check_warning(name, finding, runs, kernel):
    if finding["nobody"] and "// called twice" in kernel:
        return  # The log does not show which of the two calls ran.
    if not (runs or finding["nobody"] or "inputs: any" in kernel or "elect()" in kernel):
        yield DEAD_CODE, f"{name} is reported, but nobody runs it"
    for run in runs:
        if finding["nobody"] or OPERATIONS[name](run.executions):
            threads = " then ".join(describe(e.threads) for e in run.executions)
            yield FALSE_WARNING, f"{name} is reported, but on some input it runs on {threads}"
            return
    executed = {e.threads for run in runs for e in run.executions}
    reported = int(finding["threads"], 16)
    # If the lowest lane's election brings nobody, the linter shows one that may not have been run.
    is_comparable = "inputs: any" not in kernel and any(run.elects_lowest_lane for run in runs)
    if finding["at_least"]:
        is_true = any(threads.bit_count() >= reported.bit_count() for threads in executed)
    else:
        is_true = reported in executed
    if is_comparable and not is_true:
        yield WRONG_SET, f"{name} is reported for {describe(reported)}, who never run it together"


def check_fix(name, finding, before, after, kernel):
    def holds(operation, truth):
        runs = in_judged_shape(truth[operation], kernel)
        return all(OPERATIONS[operation](run.executions) for run in runs)

    if after is None:
        yield BAD_FIX, f"the fix for {name} edits a shared header"
    elif not holds(name, after) and "// called twice" not in kernel:
        yield BAD_FIX, f"{name} still breaks its contract after the fix"
    elif not after[name] and (before[name] or finding["nobody"]) and "inputs: any" not in kernel:
        yield BAD_FIX, f"nobody runs {name} after the fix"
    else:
        for other in OPERATIONS:
            if before[other] and holds(other, before) and not holds(other, after):
                yield BAD_FIX, f"the fix for {name} breaks {other}"


def judge(kernel, records, truth, truths_of_variants):
    """`truths_of_variants` has an entry for each record that has a variant, in order."""
    counts, problems = collections.Counter(kernels=1), []
    findings = [record for record in records if record["is"] == "finding"]
    variants = iter(truths_of_variants)
    for finding in findings:
        name = operation_of(finding)
        after = next(variants) if has_variant(finding) else None
        if name is None:
            problems.append((FALSE_WARNING, f"{finding['operation']} is correct by construction"))
            continue
        if "witness" in finding:
            counts["witnesses"] += 1
            problems += check_witness(name, finding, in_judged_shape(after[name], kernel), kernel)
            continue
        problems += check_warning(name, finding, in_judged_shape(truth[name], kernel), kernel)
        if "edits" in finding:
            counts["fixes"] += 1
            problems += check_fix(name, finding, truth, after, kernel)

    gaps = [record for record in records if record["is"] == "gap"]
    problems += [(UNANALYSED, gap["reason"]) for gap in gaps]
    for name, meets_contract in OPERATIONS.items():
        sites = [r for r in records if r["is"] == "site" and operation_of(r) == name]
        if name == STORE and not sites:
            continue
        statuses = {site["status"] for site in sites}
        counts["sites"] += bool(sites)
        counts["undecided"] += bool(statuses & {"undecided", "checked"})
        counts["proved"] += statuses == {"proved"}
        if not gaps:
            problems += check_sites(name, sites, truth[name], kernel)
        if "inputs: ragged" in kernel:
            if not all(meets_contract(run.executions) for run in truth[name]):
                counts["ragged faults"] += 1
                if not (findings and "faulty" in statuses):
                    problems.append((RAGGED_MISS, f"{name} breaks its contract for some size"))
            continue
        always_breaks = truth[name] and not any(meets_contract(r.executions) for r in truth[name])
        if always_breaks and "inputs: any" not in kernel and not has_open_shape(kernel):
            counts["faults"] += 1
            # One warning stands for all the operations under a guard.
            if not (findings and "faulty" in statuses):
                reasons = "; ".join(f"{site['status']} {site['reason']}" for site in sites)
                problems.append((MISS, f"{name} always breaks its contract; the linter: {reasons}"))
    counts.update(kind for kind, _ in problems)
    return Outcome(counts, problems)

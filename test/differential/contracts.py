"""Who must execute each operation, written from the PTX ISA and judged on recorded executions."""

from typing import NamedTuple


class Execution(NamedTuple):
    """An operation in one iteration of its loops. A set of threads has a bit for each."""

    threads: int
    # For lane masks: the threads that they name, and the callers that are not in their own.
    named: int
    unnamed: int
    objects: int
    # The threads that reach the end of the kernel, where it records them.
    live: int
    # The pairs of a warp and an object that it acts on.
    users: int = 1


def whole_units(threads, size):
    unit = 2**size - 1
    return all((threads >> first) & unit in (0, unit) for first in range(0, 1024, size))


def one_warp(execution):
    return execution.threads.bit_count() == 32 and whole_units(execution.threads, 32)


def each(rule):
    return lambda executions: all(map(rule, executions))


def always_the_same_warp(executions):
    return all(map(one_warp, executions)) and len({e.threads for e in executions}) == 1


def warps_of(threads):
    return [warp for warp in (2**32 - 1 << first for first in range(0, 1024, 32)) if warp & threads]


def barrier_operand(execution):
    """The count at a named barrier, with the lowest bit set for a wait."""
    return execution.named >> (warps_of(execution.threads)[0].bit_length() - 32) & 2**32 - 1


def fills_its_count(sides):
    """Each warp comes to one side, with all its live threads, and counts as 32."""
    warps = [(warp, side) for side in sides for warp in warps_of(side.threads)]
    are_whole = not any(warp & side.live & ~side.threads for warp, side in warps)
    return are_whole and 32 * len({warp for warp, _ in warps}) == barrier_operand(sides[0]) & ~1


def can_be_judged(name, executions):
    """Where nobody waits at a barrier, its count has no effect."""
    return name != NAMED_BARRIER or any(barrier_operand(side) & 1 for side in executions)


NAMED_BARRIER = "bar."
# The linter lists a store only when it reports it.
STORE = "shared store"

# Each maps to a test of all its executions in one run. In the order of recorded_operations.cuh.
OPERATIONS = {
    "tcgen05.alloc": always_the_same_warp,
    "tcgen05.dealloc": each(one_warp),
    "tcgen05.shift": each(lambda e: e.threads.bit_count() == 1),
    "mbarrier.init": each(lambda e: e.threads.bit_count() == e.objects),
    "movmatrix": each(lambda e: whole_units(e.threads, 32)),
    "setmaxnreg": each(lambda e: whole_units(e.threads, 128)),
    "__syncthreads": each(lambda e: not e.live & ~e.threads),
    "__syncwarp": each(lambda e: not e.unnamed and not e.named & e.live & ~e.threads),
    NAMED_BARRIER: fills_its_count,
    STORE: each(lambda e: e.users == e.objects),
}


def describe(threads):
    """Such as "0-31, 64"."""
    edges = threads ^ (threads << 1)
    bounds = [bit for bit in range(1025) if edges >> bit & 1]
    ranges = zip(bounds[::2], bounds[1::2])
    return ", ".join(f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in ranges) or "nobody"

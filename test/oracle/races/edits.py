"""Changes one line of a kernel. Whether that is a fault is for the simulator to say."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from races.program import DECLARATION, Lines, Program, end_of, extents_of, split_guard

BARRIER = re.compile(r"(?:__sync(?:threads|warp)|named_sync\w*)\(.*\);")
ORDERING = re.compile(r"__sync|named_|bar_(?:wait|arrive)|proxy_fence|(?:async|bulk)_(?:commit|wait)")
SMALLER_BARRIERS = (
    "__syncwarp();",
    "__syncwarp();",
    "__syncwarp(0xffffu << (lane & 16));",
    "__syncwarp(0x55555555u << (lane & 1));",
    "named_sync(8 + warp, 32);",
)
OTHER_INDICES = ("({0} + 1) % {1}", "({0} + 32) % {1}", "({0}) ^ 1", "({0}) / 2", "{1} - 1 - ({0})", "0")

# Each edit yields what it can make of the line at an index.
Edit = Callable[[Lines, int, random.Random], Iterator[Lines]]


def with_line(lines: Lines, index: int, *new: str) -> Lines:
    return (*lines[:index], *new, *lines[index + 1 :])


def orders(line: str) -> bool:
    return bool(ORDERING.match(split_guard(line)[1]))


def drop_ordering(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    if orders(lines[index]):
        yield with_line(lines, index)


def drop_assignment(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    if re.match(r"(?!dst)\w+(\[.*\] =| \^=) |async_copy", split_guard(lines[index])[1]):
        yield with_line(lines, index)


def shrink_barrier(lines: Lines, index: int, rng: random.Random) -> Iterator[Lines]:
    if BARRIER.fullmatch(lines[index]):
        yield with_line(lines, index, rng.choice(SMALLER_BARRIERS))


def move_down(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    """Swaps a statement with the next, if either orders and the first declares nothing."""
    is_movable = not re.match(r"\}|__(shared|device|global)__|(const |int |T |Quad\* )", lines[index])
    if is_movable and not lines[middle := end_of(lines, index)].startswith(("}", "return")):
        end = end_of(lines, middle)
        if orders(lines[index]) or orders(lines[middle]):
            yield (*lines[:index], *lines[middle:end], *lines[index:middle], *lines[end:])


def change_index(lines: Lines, index: int, rng: random.Random) -> Iterator[Lines]:
    line = lines[index]
    if "[" not in line or line.startswith("__shared__"):
        return
    arrays = {array["name"]: array for array in map(DECLARATION.fullmatch, lines) if array}
    for use in re.finditer(r"(\w+)\[([^]]*)\](?:\[([^]]*)\])?", line):
        if use[1] in arrays and arrays[use[1]]["type"] != "uint64_t":
            for group, extent in enumerate(extents_of(arrays[use[1]]), 2):
                other = rng.choice(OTHER_INDICES).format(f"({use[group]})", extent)
                yield with_line(lines, index, line[: use.start(group)] + other + line[use.end(group) :])


def change_guard(lines: Lines, index: int, rng: random.Random) -> Iterator[Lines]:
    condition, rest = split_guard(lines[index])
    if condition and rest != "{" and not orders(rest) and not re.match("bar_|bulk_", rest):
        off_by_one = re.sub(" (<|>=|==) ", lambda m: {"<": " <= ", ">=": " > ", "==": " != "}[m[1]], condition, count=1)
        yield with_line(lines, index, rng.choice([rest, f"if ({off_by_one}) {rest}"]))


def leave_more_pending(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    if wait := re.fullmatch(r"(.*_wait\w*<)(\d+)(>.*)", lines[index]):
        yield with_line(lines, index, f"{wait[1]}{int(wait[2]) + 1}{wait[3]}")


def restrict_to_a_warp(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    if re.match(r"proxy_fence|async_(wait|commit)|bar_wait|__syncwarp", lines[index]):
        yield with_line(lines, index, f"if (warp == 0) {lines[index]}")


def drop_atomicity(lines: Lines, index: int, _rng: random.Random) -> Iterator[Lines]:
    if addition := re.fullmatch(r"atomicAdd\(&(.*), 1\);", lines[index]):
        yield with_line(lines, index, f"{addition[1]} += int(1);")


def write_own_value(lines: Lines, index: int, rng: random.Random) -> Iterator[Lines]:
    if write := re.fullmatch(r"(.*common\[.*\] = ).*", lines[index]):
        yield with_line(lines, index, write[1] + rng.choice(["T(t);", "T(warp);", "sum;"]))


WEIGHTS: dict[Edit, int] = {
    drop_ordering: 6,
    shrink_barrier: 3,
    move_down: 4,
    change_index: 4,
    change_guard: 2,
    drop_assignment: 1,
    leave_more_pending: 3,
    restrict_to_a_warp: 2,
    drop_atomicity: 4,
    write_own_value: 4,
}


def mutate(program: Program, rng: random.Random) -> Program:
    lines = program.lines
    while True:
        (edit,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if results := [result for index in range(len(lines)) for result in edit(lines, index, rng) if result != lines]:
            return replace(program, lines=rng.choice(results), mutation=edit.__name__.replace("_", " "))

"""Changes one statement of a pipeline. Whether the change does harm is for the simulator to say."""

import collections
import random
from collections.abc import Iterator
from dataclasses import replace

from ir import Advance, Assign, Block, Element, For, Forever, If, Kernel, NewCursor, Op, Statement, selects_lanes

# The kind of a mutation, and what takes the statement's place.
Change = tuple[str, Block]

DROPPED = {
    "bar_wait": "wait",
    "bar_meet": "wait",
    "bar_arrive": "arrival",
    "bar_arrive_count": "arrival",
    "bar_arrive_at": "arrival",
    "async_arrive": "cp.async arrival",
    "async_arrive_noinc": "cp.async arrival",
    "bar_expect": "expect",
    "bar_arrive_expect": "expect",
    "bar_arrive_expect_at": "expect",
    "bulk_load": "copy",
    "bulk_multicast": "copy",
    "named_sync": "named barrier",
    "named_arrive": "named barrier",
    "__syncthreads": "block barrier",
    "cluster_sync": "cluster barrier",
    "registers_dec": "setmaxnreg",
}
CONFUSED = {
    "named_sync": "named_arrive",
    "named_arrive": "named_sync",
    "async_arrive": "async_arrive_noinc",
    "async_arrive_noinc": "async_arrive",
    "bar_expect": "bar_arrive_expect",
    "bar_arrive_expect": "bar_expect",
    "cluster_sync": "__syncthreads",
}
ARRIVALS = ("bar_arrive", "bar_arrive_count", "bar_arrive_at")


def wrong_operands(call: Op, kernel: Kernel) -> Iterator[tuple[str, int, list[object]]]:
    """Kinds of mistake, each with the operand's place and its wrong values."""
    name, size = call.name, kernel.cluster_size
    first = call.operands[0] if call.operands else ""
    if name in ("bar_init", "bar_arrive_count"):
        count = int(first)
        yield "count too high", 0, [count + 1, count * 2, count * 32]
        yield "count too low", 0, [n for n in (count - 1, count // 2, count // 32) if n > 0]
    elif name == "bar_wait":
        yield "wrong parity", 0, [f"({first}) ^ 1"]
        yield "constant parity", 0, [0, 1]
    elif "expect" in name:
        yield "wrong bytes expected", 0, [int(first) * 2, int(first) + 16, int(first) // 2]
    elif name.startswith("bulk"):
        yield "wrong bytes copied", 0, [int(first) // 2, int(first) - 16]
    elif name.startswith("named"):
        threads = int(call.operands[1])
        yield "wrong barrier number", 0, [f"({first}) ^ 1", 15]
        yield "wrong thread count", 1, [n for n in (threads - 32, threads + 32) if 0 < n <= 32 * kernel.warps]
    elif name.startswith("registers"):
        yield "wrong register count", 0, [int(first) + 8, int(first) - 8]
    if name == "bulk_multicast":
        yield "wrong mask", 1, [1, 2**size - 2, "1 << rank"]
    if name.endswith("_at"):
        peer = call.operands[-1]
        yield "wrong peer", len(call.operands) - 1, ["rank", f"({peer} + 1) % {size}", size - 1]


def changes_of_call(call: Op, kernel: Kernel) -> Iterator[Change]:
    if call.name in DROPPED:
        yield f"dropped {DROPPED[call.name]}", ()
    if call.name in CONFUSED:
        yield "wrong instruction", (replace(call, name=CONFUSED[call.name]),)
    for kind, place, values in wrong_operands(call, kernel):
        for value in values:
            yield kind, (replace(call, operands=(*call.operands[:place], str(value), *call.operands[place + 1 :])),)
    if call.name in ARRIVALS:
        yield "arrives twice", (call, call)
    if call.name in (*ARRIVALS, "named_sync", "named_arrive", "bar_meet", "__syncthreads", "cluster_sync"):
        for warps in kernel.roles:
            if len(warps) > 1:
                yield "one warp skips", (If(f"warp != {warps[-1]}", (call,)),)
    if call.name in (*ARRIVALS, "cluster_sync", "bulk_multicast") and kernel.cluster_size > 1:
        yield "one block skips", (If("rank != 1", (call,)),)
    if call.barrier and call.name != "bar_init":
        lengths = {array.name: array.length for array in kernel.arrays}
        array, index = call.barrier.array, call.barrier.index
        if lengths[array] > 1:
            for wrong in ("0", f"({index} + 1) % {lengths[array]}"):
                yield "wrong stage", (replace(call, barrier=Element(array, wrong)),)
        opposite = array.replace("full", "empty") if "full" in array else array.replace("empty", "full")
        if opposite != array and opposite in lengths:
            yield "wrong barrier", (replace(call, barrier=Element(opposite, index)),)


def changes_of(statement: Statement, kernel: Kernel) -> Iterator[Change]:
    match statement:
        case Op(fixed=False):
            yield from changes_of_call(statement, kernel)
        case Assign(fixed=False):
            yield "dropped advance", ()
        case Advance(cursor, stages):
            yield "dropped advance", ()
            if stages > 1:
                yield "wraps early", (Advance(cursor, stages - 1),)
        case NewCursor(name, phase):
            yield "wrong parity", (NewCursor(name, phase ^ 1),)
        case For(fixed=False):
            yield "one trip more", (replace(statement, bound=f"{statement.bound} + {statement.step}"),)
            yield "one trip fewer", (replace(statement, bound=f"{statement.bound} - {statement.step}"),)
        case If(condition, (Op(name="bar_arrive" | "bar_arrive_at"),) as body) if "lane <" not in condition:
            if selects_lanes(condition):
                yield "every lane arrives", body
        case If(condition) if " < total" in condition:
            yield "one trip more", (replace(statement, condition=f"{condition} + 1"),)
            yield "one trip fewer", (replace(statement, condition=f"{condition} - 1"),)


def changes_in(block: Block, kernel: Kernel) -> Iterator[Change]:
    """Every block that differs from this one in one statement, at any depth."""
    for place, statement in enumerate(block):
        changes = list(changes_of(statement, kernel))
        if isinstance(statement, If | For | Forever):
            changes += [(kind, (replace(statement, body=new),)) for kind, new in changes_in(statement.body, kernel)]
        if isinstance(statement, If):
            inner = changes_in(statement.otherwise, kernel)
            changes += [(kind, (replace(statement, otherwise=new),)) for kind, new in inner]
        for kind, new in changes:
            if new != (statement,):
                yield kind, (*block[:place], *new, *block[place + 1 :])


def mutate(kernel: Kernel, rng: random.Random) -> Kernel:
    """Picks the kind first, so that kinds with few places are as common as the rest."""
    by_kind = collections.defaultdict(list)
    for kind, body in changes_in(kernel.body, kernel):
        by_kind[kind].append(body)
    kind = rng.choice(sorted(by_kind))
    return replace(kernel, body=rng.choice(by_kind[kind]), mutation=kind)

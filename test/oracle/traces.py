"""Turns a pipeline into the events of each warp. A warp runs converged."""

import functools
from collections.abc import Generator
from types import CodeType
from typing import NamedTuple

from ir import (
    Advance,
    Assign,
    Block,
    BreakIf,
    Element,
    For,
    Forever,
    If,
    Kernel,
    Load,
    NewCursor,
    Op,
    Store,
    selects_lanes,
)

SPELLINGS = {"/": "//", "&&": "and", ".": "_", "elect()": "lane == 0", "cluster_rank()": "blockIdx_x"}
# An element of shared memory: block, array and index.
Place = tuple[int, str, int]
NOWHERE: Place = (0, "", 0)


class Event(NamedTuple):
    """A step that no other can interrupt, named after the method of `Machine` that takes it."""

    action: str
    place: Place = NOWHERE
    first: int = 0
    second: int = 0


# Receives the value of each load, and returns whether it left a loop.
Walk = Generator[Event, int, bool]


@functools.cache
def compiled(expression: str) -> CodeType:
    for in_c, in_python in SPELLINGS.items():
        expression = expression.replace(in_c, in_python)
    return compile(expression, "<pipeline>", "eval")


class Walker:
    """Executes one warp of the first cluster."""

    def __init__(self, kernel: Kernel, rank: int, warp: int) -> None:
        self.rank, self.cluster_size = rank, kernel.cluster_size
        blocks = kernel.clusters * kernel.cluster_size
        self.variables = {"warp": warp, "blockIdx_x": rank, "gridDim_x": blocks, **kernel.arguments}

    def value(self, expression: str, lane: int = 0) -> int:
        self.variables["lane"] = lane
        return int(eval(compiled(expression), self.variables))

    def place(self, element: Element) -> Place:
        return (self.rank, element.array, self.value(element.index))

    def events(self, call: Op, lanes: list[int]) -> list[Event]:
        place = self.place(call.barrier) if call.barrier else NOWHERE
        first, second = [*map(self.value, call.operands), 0, 0][:2]
        threads = len(lanes)

        def in_block(rank: int) -> Place:
            return (rank, *place[1:])

        match call.name:
            case "bar_arrive":
                return [Event("arrive", place, threads)]
            case "bar_arrive_count":
                return [Event("arrive", place, threads * first)]
            case "bar_expect" | "bar_arrive_expect":
                return [Event("arrive", place, threads * (call.name != "bar_expect"), threads * first)]
            case "bar_arrive_at":
                peers = [self.value(call.operands[0], lane) for lane in lanes]
                return [Event("arrive_from_afar", in_block(peer), peers.count(peer)) for peer in sorted(set(peers))]
            case "bar_arrive_expect_at":
                return [Event("arrive_from_afar", in_block(second), threads, threads * first)]
            case "bar_meet":
                return [Event("take_token", place, threads), Event("wait_for_token", place)]
            case "bulk_load":
                return [Event("start_copy", place, first)]
            case "bulk_multicast":
                peers = [peer for peer in range(self.cluster_size) if second >> peer & 1]
                return [Event("start_copy", in_block(peer), first, True) for peer in peers]
            case "async_arrive":
                return [Event("arrive_later", place, 0, threads)]
            case "async_arrive_noinc":
                return [Event("arrive_later", place, threads, 0)]
            case "cluster_sync":
                return [Event("cluster_arrive"), Event("cluster_wait")]
            case "__syncthreads":
                return [Event("named_arrive"), Event("named_wait")]
            case "named_sync":
                return [Event("named_arrive", NOWHERE, first, second), Event("named_wait", NOWHERE, first)]
        return [Event(call.name, place, first, second)]

    def walk(self, block: Block, lanes: list[int]) -> Walk:
        variables = self.variables
        for statement in block:
            match statement:
                case Op():
                    for event in self.events(statement, lanes):
                        _ = yield event
                case Assign(name, value):
                    variables[name] = self.value(value)
                case NewCursor(name, phase):
                    variables[f"{name}_stage"], variables[f"{name}_phase"] = 0, phase
                case Advance(name, stages):
                    # As in helpers.cuh, a stage that is already past the last one goes on rising.
                    stage = variables[f"{name}_stage"] + 1
                    variables[f"{name}_stage"] = 0 if stage == stages else stage
                    variables[f"{name}_phase"] ^= stage == stages
                case Load(name, source):
                    variables[name] = yield Event("load", self.place(source))
                case Store(target, value):
                    yield Event("store", self.place(target), self.value(value))
                case BreakIf(condition) if self.value(condition):
                    return True
                case If(condition, body) if selects_lanes(condition):
                    yield from self.walk(body, [lane for lane in lanes if self.value(condition, lane)])
                case If(condition, body, otherwise):
                    yield from self.walk(body if self.value(condition) else otherwise, lanes)
                case For(name, bound, body, start, step):
                    for number in range(self.value(start), self.value(bound), self.value(step)):
                        variables[name] = number
                        yield from self.walk(body, lanes)
                case Forever(body):
                    while not (yield from self.walk(body, lanes)):
                        pass
        return False


class Traces:
    """Remembers the events of each warp, which depend only on the values that it has loaded."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.known: dict[tuple[int, int, tuple[int, ...]], list[Event]] = {}

    def after(self, rank: int, warp: int, loaded: tuple[int, ...]) -> list[Event]:
        """The events that follow these loads, as far as the next load or the exit."""
        key = (rank, warp, loaded)
        if key not in self.known:
            self.known[key] = self.replay(rank, warp, list(loaded))
        return self.known[key]

    def replay(self, rank: int, warp: int, values: list[int]) -> list[Event]:
        walk = Walker(self.kernel, rank, warp).walk(self.kernel.body, list(range(32)))
        events = []
        try:
            event = next(walk)
            while event.action != "load" or values:
                events.append(event)
                if event.action == "load":
                    events, event = [], walk.send(values.pop(0))
                else:
                    event = next(walk)
        except StopIteration:
            event = Event("exit")
        return [*events, event]

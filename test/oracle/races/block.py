"""Runs one block, thread by thread, and names its faults."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from races.barriers import Barrier, Mbarrier, Scheduler
from races.clocks import Thread, UnsettledError
from races.memory import ATOMIC, RACE, UNFENCED, WRITE, Global, Pointer, Quads, Shared, Value, arbitrary
from races.program import Launch, Lines, end_of, split_guard
from races.translation import to_python

BULK_AT_EXIT, PLAIN_AT_EXIT = "bulk copy in flight at the exit", "cp.async in flight at the exit"


class Block:
    """A kernel calls the methods that bear the names of runtime/*.cuh."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self.scheduler = launch, Scheduler()
        self.threads = [Thread(index=index) for index in range(launch.threads)]
        self.thread = self.threads[0]
        self.arrays: dict[str, Shared] = {}
        self.barriers: defaultdict[object, Barrier] = defaultdict(lambda: Barrier(self.scheduler))
        self.mbarriers: dict[tuple[Shared, int], Mbarrier] = {}
        self.plain_copies = self.bulk_copies = 0
        self.lacks_fence = False

    def shared(self, name: str, type_name: str, extents: tuple[int, ...]) -> Shared:
        if name not in self.arrays:
            self.arrays[name] = Shared(self.launch.size_of(type_name), extents, lambda: self.thread)
        return self.arrays[name]

    def elect(self) -> bool:
        return self.thread.index % 32 == 0

    def atomic_add(self, target: Pointer, amount: int) -> Value:
        cell = target.array.cells[target.offset]
        cell.write(ATOMIC, self.thread.now, self.thread.known, arbitrary(id(cell), len(cell.accesses), amount))
        return arbitrary(id(cell), self.thread.index)

    def sync_warp(self, mask: int = 0xFFFFFFFF) -> None:
        warp, lane = divmod(self.thread.index, 32)
        if not mask >> lane & 1:
            raise UnsettledError("a lane is not in its mask")
        self.barriers[warp, mask].arrive(self.thread, mask.bit_count(), waits=True)

    def named_sync(self, number: int, threads: int) -> None:
        self.barriers[number].arrive(self.thread, threads, waits=True)

    def named_arrive(self, number: int, threads: int) -> None:
        self.barriers[number].arrive(self.thread, threads, waits=False)

    def bar_init(self, bar: Pointer, count: int) -> None:
        self.mbarriers[bar.array, bar.offset] = Mbarrier(self.scheduler, self.thread, count)

    def mbarrier(self, bar: Pointer) -> Mbarrier:
        if (bar.array, bar.offset) not in self.mbarriers:
            raise UnsettledError("an mbarrier is not initialised")
        return self.mbarriers[bar.array, bar.offset]

    def bar_arrive(self, bar: Pointer, expected_bytes: int = 0) -> None:
        self.mbarrier(bar).arrive(self.thread, expected_bytes)

    def bar_wait(self, bar: Pointer, parity: int) -> None:
        self.mbarrier(bar).wait(self.thread, parity)

    def proxy_fence(self) -> None:
        self.thread.fenced |= self.thread.known
        self.scheduler.next_stretch(self.thread)

    def copy_in(self, target: Pointer, source: int, size: int) -> int:
        copy = self.scheduler.new_bit()
        for offset, cell in enumerate(target.cells(size, min(size, 16))):
            cell.write(WRITE, copy, self.thread.known, arbitrary(source + offset))
        return copy

    def async_copy(self, size: int, target: Pointer, source: int) -> None:
        copy = self.copy_in(target, source, size)
        self.thread.plain.uncommitted |= copy
        self.plain_copies |= copy

    def async_commit(self) -> None:
        self.thread.plain.commit()

    def async_wait(self, pending: int) -> None:
        self.thread.known |= self.thread.plain.complete(pending)

    def async_wait_all(self) -> None:
        self.async_commit()
        self.async_wait(0)

    def bulk_load(self, target: Pointer, source: int, bar: Pointer, size: int) -> None:
        copy = self.copy_in(target, source, size)
        self.bulk_copies |= copy
        self.mbarrier(bar).deliver(self.thread, copy, size)

    def bulk_store(self, _target: int, source: Pointer, size: int) -> None:
        copy, thread = self.scheduler.new_bit(), self.thread
        for cell in source.cells(size, 16):
            cell.read(copy, thread.known).use()
            self.lacks_fence |= bool(cell.writers & thread.known & ~thread.fenced)
        thread.bulk.uncommitted |= copy
        self.bulk_copies |= copy

    def bulk_commit(self) -> None:
        self.thread.bulk.commit()

    def bulk_wait(self, pending: int) -> None:
        self.thread.known |= self.thread.bulk.complete(pending)

    def names(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(Block) if not name.startswith("_")} | {
            "__syncthreads": lambda: self.named_sync(0, self.launch.threads),
            "__syncwarp": self.sync_warp,
            "named_sync_aligned": self.named_sync,
            "named_arrive_aligned": self.named_arrive,
            "bar_arrive_expect": self.bar_arrive,
            "bulk_wait_read": self.bulk_wait,
            "init_fence": lambda: None,
            "atomicAdd": self.atomic_add,
            "as_quads": lambda array: Quads(array) if isinstance(array, Shared) else array,
            "is_set": Value.use,
            **dict.fromkeys(("T", "Quad", "int"), lambda value: value if isinstance(value, Value) else Value(value)),
        }

    def run(self, lines: Lines) -> None:
        names, launch, ready = self.names(), self.launch, self.scheduler.ready
        exec(to_python(lines), names)  # noqa: S102 - the text is the generator's own
        for t, thread in enumerate(self.threads):
            kernel = names["thread"](t, t % launch.columns, t // launch.columns, t % 32, t // 32)
            thread.steps = kernel(Global(), Global(), launch.trips)
            self.scheduler.next_stretch(thread)
        ready.extend(self.threads)
        ended = 0
        while ready:
            self.thread = ready.popleft()
            ended += next(self.thread.steps, True) is True
        if ended < launch.threads or any(barrier.arrived for barrier in self.barriers.values()):
            raise UnsettledError("a barrier does not complete")

    def faults(self) -> Iterator[str]:
        for array in self.arrays.values():
            for cell in array.cells:
                if cell.has_conflict:
                    yield from cell.faults()
        if self.lacks_fence:
            yield UNFENCED
        awaited = 0
        for thread in self.threads:
            awaited |= thread.known
        if self.bulk_copies & ~awaited:
            yield BULK_AT_EXIT
        if self.plain_copies & ~awaited:
            yield PLAIN_AT_EXIT


def simulate(launch: Launch, lines: Lines) -> frozenset[str]:
    """The kernel's faults. A race hides the others."""
    block, faults = Block(launch), set()
    block.run(lines)
    for fault in block.faults():
        if fault == RACE:
            return frozenset([RACE])
        faults.add(fault)
    return frozenset(faults)


def with_warps_as_one(lines: Lines) -> Lines:
    """Adds a __syncwarp before each mbarrier arrival and after each wait, outside any `if` that picks a lane."""
    result: list[str] = []
    index = 0
    while index < len(lines):
        picks_lanes = re.search(r"\b(t|lane|elect)\b", split_guard(lines[index])[0])
        statement = lines[index : end_of(lines, index) if picks_lanes else index + 1]
        text = "".join(statement)
        result += ["__syncwarp();"] * ("bar_arrive" in text) + [*statement] + ["__syncwarp();"] * ("_wait" in text)
        index += len(statement)
    return tuple(result)

"""Shared memory that remembers every access, and the faults among them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from races.clocks import Thread, UnsettledError

READ, WRITE, ATOMIC = "read", "write", "atomic"
RACE, UNFENCED, UNWRITTEN = "race", "no proxy fence", "read of nothing"
REWRITE = "read beside a write that changes nothing"


class Value:
    """An element's content, and the values that it was computed from."""

    __slots__ = ("content", "is_used", "sources")

    def __init__(self, content: int, sources: tuple[Value, ...] = ()) -> None:
        self.content, self.sources, self.is_used = content, sources, False

    def __add__(self, other: Value) -> Value:
        return Value(self.content + other.content, (self, other))

    def use(self) -> bool:
        if not self.is_used:
            self.is_used = True
            for source in self.sources:
                source.use()
        return True


def arbitrary(*identity: int) -> Value:
    """A number so large that two sums are equal only if their terms are."""
    return Value(hash(identity) ** 3 % (2**89 - 1))


@dataclass(slots=True)
class Access:
    kind: str
    bit: int
    known: int
    value: Value

    def matters(self) -> bool:
        return self.kind != READ or self.value.is_used


@dataclass(slots=True)
class Cell:
    content: int | None = None
    writers: int = 0
    accessors: int = 0
    has_conflict: bool = False
    accesses: list[Access] = field(default_factory=list)

    def read(self, bit: int, known: int) -> Value:
        value = arbitrary(id(self)) if self.content is None else Value(self.content)
        if self.content is None or self.writers & known != self.writers:
            self.has_conflict = True
        self.accessors |= bit
        self.accesses.append(Access(READ, bit, known, value))
        return value

    def write(self, kind: str, bit: int, known: int, value: Value) -> None:
        value.use()
        if self.accessors & known != self.accessors or kind == ATOMIC:
            self.has_conflict = True
        self.content = value.content
        self.writers |= bit
        self.accessors |= bit
        self.accesses.append(Access(kind, bit, known, value))

    def changes_nothing_for(self, read: Access, write: Access) -> bool:
        earlier = self.accesses[: next(i for i, access in enumerate(self.accesses) if access is read)]
        seen = [access for access in earlier if access.kind != READ and access.bit & read.known]
        return write.kind == WRITE and bool(seen) and seen[-1].value.content == write.value.content

    def faults(self) -> Iterator[str]:
        accesses = [access for access in self.accesses if access.matters()]
        for first, second in itertools.combinations(accesses, 2):
            if first.kind == second.kind != WRITE or first.bit & second.known:
                continue
            if READ in (first.kind, second.kind):
                read, write = (first, second) if first.kind == READ else (second, first)
                yield REWRITE if self.changes_nothing_for(read, write) else RACE
            elif first.kind != second.kind or first.value.content != second.value.content:
                yield RACE
        if accesses and accesses[0].kind != WRITE:
            yield UNWRITTEN


@dataclass(slots=True)
class Pointer:
    array: Shared
    offset: int

    def cells(self, size: int, alignment: int) -> list[Cell]:
        """The cells of the next `size` bytes."""
        array = self.array
        end = self.offset + size // array.size
        if self.offset * array.size % alignment or end > len(array.cells):
            raise UnsettledError("a copy is misaligned or too long")
        return array.cells[self.offset : end]


class Shared:
    """An array with one or two extents, which the running thread reads and writes by subscript."""

    def __init__(self, size: int, extents: tuple[int, ...], running: Callable[[], Thread]) -> None:
        self.size, self.extents, self.running = size, extents, running
        self.cells = [Cell() for _ in range(math.prod(extents))]

    def offset(self, index: int | tuple[int, ...]) -> int:
        row, column = index if isinstance(index, tuple) else (0, index)
        if not (0 <= row < self.extents[0] and 0 <= column < self.extents[-1]):
            raise UnsettledError("an index is out of bounds")
        return row * self.extents[-1] + column

    def at(self, *index: int) -> Pointer:
        return Pointer(self, self.offset(index if len(index) > 1 else index[0]))

    def __getitem__(self, index: int | tuple[int, ...]) -> Value:
        thread = self.running()
        return self.cells[self.offset(index)].read(thread.now, thread.known)

    def __setitem__(self, index: int | tuple[int, ...], value: Value) -> None:
        thread = self.running()
        self.cells[self.offset(index)].write(WRITE, thread.now, thread.known, value)


class Quads:
    """A one-dimensional array, seen as elements of 16 bytes."""

    def __init__(self, array: Shared) -> None:
        self.array = array

    def cells(self, index: int) -> list[Cell]:
        return self.array.at(index * 16 // self.array.size).cells(16, 16)

    def __getitem__(self, index: int) -> Value:
        thread = self.array.running()
        return sum((cell.read(thread.now, thread.known) for cell in self.cells(index)), Value(0))

    def __setitem__(self, index: int, value: Value) -> None:
        thread = self.array.running()
        for cell in self.cells(index):
            cell.write(WRITE, thread.now, thread.known, value)


class Global:
    """The kernel's input or output."""

    def at(self, index: int) -> int:
        return index

    def __getitem__(self, index: int) -> Value:
        return arbitrary(index)

    def __setitem__(self, index: int, value: Value) -> None:
        value.use()

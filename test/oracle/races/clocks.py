"""Happens-before, as vector clocks written in unary.

Each stretch of a thread between two releases has a bit of its own, and so has each asynchronous copy and each
completion of a barrier. A clock is the integer with the bits of all that has happened before, so clocks join with `|`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field


class UnsettledError(Exception):
    """The kernel has no one verdict: it may hang, leave its arrays, or pair its arrivals and waits in two ways."""


@dataclass(slots=True)
class Clock:
    known: int = 0
    # The part of `known` that also happened before a proxy fence.
    fenced: int = 0

    def join(self, other: "Clock") -> None:
        self.known |= other.known
        self.fenced |= other.fenced

    def require(self, bits: int, otherwise: str) -> None:
        if self.known & bits != bits:
            raise UnsettledError(otherwise)


@dataclass(slots=True)
class Groups:
    """The bits of one thread's copies of one kind."""

    uncommitted: int = 0
    committed: list[int] = field(default_factory=list)

    def commit(self) -> None:
        self.committed.append(self.uncommitted)
        self.uncommitted = 0

    def complete(self, pending: int) -> int:
        return sum(self.committed[: max(0, len(self.committed) - pending)])


@dataclass(slots=True)
class Thread(Clock):
    index: int = 0
    # The bit of the current stretch.
    now: int = 0
    steps: Iterator[None] = field(default_factory=lambda: iter(()))
    plain: Groups = field(default_factory=Groups)
    bulk: Groups = field(default_factory=Groups)

"""The language in which pipelines are generated, mutated, simulated and printed.

An expression is C text over `int`s that means the same in Python, once `/`, `&&` and `.` are respelled. Variables are
the same in all lanes of a warp; only `lane` and `elect()` tell lanes apart.
"""

from __future__ import annotations

from dataclasses import dataclass

STAGE_FLOATS = 256
STAGE_BYTES = 4 * STAGE_FLOATS


@dataclass(frozen=True)
class Element:
    """One element of an array in shared memory."""

    array: str
    index: str


@dataclass(frozen=True)
class Op:
    """A call of the helper of that name in runtime/helpers.cuh."""

    name: str
    barrier: Element | None = None
    operands: tuple[str, ...] = ()
    # Destination and source of a copy, which the simulator does not need.
    addresses: tuple[str, ...] = ()
    # Without it the kernel would touch memory that is not there, so no mutation changes it.
    fixed: bool = False


@dataclass(frozen=True)
class Assign:
    name: str
    value: str
    declared_as: str = ""
    fixed: bool = True


@dataclass(frozen=True)
class NewCursor:
    """Declares `name.stage` and `name.phase`."""

    name: str
    phase: int


@dataclass(frozen=True)
class Advance:
    cursor: str
    stages: int


@dataclass(frozen=True)
class Load:
    name: str
    source: Element


@dataclass(frozen=True)
class Store:
    target: Element
    value: str


@dataclass(frozen=True)
class Work:
    """C++ with no effect on synchronisation."""

    text: str


@dataclass(frozen=True)
class If:
    condition: str
    body: Block
    otherwise: Block = ()


@dataclass(frozen=True)
class For:
    name: str
    bound: str
    body: Block
    start: str = "0"
    step: str = "1"
    # A loop over the elements of an array, whose bounds no mutation changes.
    fixed: bool = False


@dataclass(frozen=True)
class Forever:
    body: Block


@dataclass(frozen=True)
class BreakIf:
    condition: str


Statement = Op | Assign | NewCursor | Advance | Load | Store | Work | If | For | Forever | BreakIf
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Array:
    type: str
    name: str
    length: int


@dataclass(frozen=True)
class Kernel:
    """A kernel with its launch. All the clusters of its grid synchronise alike."""

    body: Block
    arrays: tuple[Array, ...]
    # The warps of each role, for the schedules that favour or starve one.
    roles: tuple[range, ...]
    warps: int
    cluster_size: int
    clusters: int
    arguments: dict[str, int]
    # What each thread starts with, in a kernel that uses setmaxnreg; otherwise 0.
    registers: int = 0
    mutation: str = ""


def op(name: str, *operands: object, on: Element | None = None, fixed: bool = False) -> Op:
    return Op(name, on, tuple(map(str, operands)), fixed=fixed)


def selects_lanes(condition: str) -> bool:
    return "lane" in condition or "elect()" in condition

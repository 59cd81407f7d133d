"""What the parts of one kernel share while it is generated: names, shared memory, roles and positions in rings."""

import random
from dataclasses import dataclass, field

from ir import Advance, Array, Assign, Block, Element, For, If, NewCursor, Statement, Work, op


@dataclass
class Draft:
    rng: random.Random
    cluster_size: int
    # The condition that picks one lane of a warp.
    leader: str
    arrays: list[Array] = field(default_factory=list)
    # What thread 0 does before the first block or cluster barrier.
    setup: list[Statement] = field(default_factory=list)
    named_barriers: int = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def mbarriers(self, name: str, length: int, count: int) -> None:
        self.arrays.append(Array("uint64_t", name, length))
        if length == 1:
            self.setup.append(op("bar_init", count, on=Element(name, "0")))
        else:
            self.setup.append(For("s", str(length), (op("bar_init", count, on=Element(name, "s")),), fixed=True))

    def barrier_numbers(self, count: int) -> int:
        """The first of `count` unused named barriers. Number 0 is left to __syncthreads."""
        self.named_barriers += count
        return self.named_barriers - count + 1


@dataclass
class Role:
    warps: range
    # Whether one lane runs the whole role.
    solo: bool = False

    @property
    def threads(self) -> int:
        return 1 if self.solo else 32 * len(self.warps)

    def condition(self) -> str:
        first, stop = self.warps.start, self.warps.stop
        if len(self.warps) == 1:
            return f"warp == {first}"
        return f"warp < {stop}" if first == 0 else f"warp >= {first} && warp < {stop}"

    def in_each_warp(self, draft: Draft, *body: Statement) -> Block:
        """One lane of each warp runs the body, once the others have caught up."""
        return body if self.solo else (Work("__syncwarp();"), If(draft.leader, body))


@dataclass
class Position:
    """A role's place in a ring, in one of the usual spellings."""

    declare: Block
    stage: str
    parity: str
    advance: Block
    # The number of steps so far, where the spelling has one.
    steps: str = ""


def position(draft: Draft, name: str, stages: int, first_parity: int) -> Position:
    style = draft.rng.choice(["cursor", "counter", "variables", "bits"])
    if style == "cursor":
        return Position((NewCursor(name, first_parity),), f"{name}.stage", f"{name}.phase", (Advance(name, stages),))
    if style == "counter":
        parity = f"({name} / {stages} & 1) ^ 1" if first_parity else f"{name} / {stages} & 1"
        step = Assign(name, f"{name} + 1", fixed=False)
        return Position((Assign(name, "0", "int"),), f"{name} % {stages}", parity, (step,), name)
    stage, phase = f"{name}_stage", f"{name}_phase"
    if style == "variables":
        wrap = If(f"{stage} == {stages}", (Assign(stage, "0"), Assign(phase, f"{phase} ^ 1", fixed=False)))
        declare = (Assign(stage, "0", "int"), Assign(phase, str(first_parity), "int"))
        return Position(declare, stage, phase, (Assign(stage, f"{stage} + 1"), wrap))
    declare = (Assign(stage, "0", "int"), Assign(phase, str(first_parity * (2**stages - 1)), "int"))
    flip = Assign(phase, f"{phase} ^ (1 << {stage})", fixed=False)
    return Position(declare, stage, f"{phase} >> {stage} & 1", (flip, Assign(stage, f"({stage} + 1) % {stages}")))


@dataclass
class Signal:
    """The way in which a role arrives at an mbarrier."""

    draft: Draft
    role: Role
    style: str
    # The named barrier at which the role meets before one thread arrives for it.
    number: int = 0

    @property
    def count(self) -> int:
        return {"warps": len(self.role.warps), "role": 1}.get(self.style, self.role.threads)

    def send(self, *arrivals: Statement) -> Block:
        if self.style == "threads":
            return arrivals
        if self.style == "role":
            sender = If(f"warp == {self.role.warps.start}", (If(self.draft.leader, arrivals),))
            return (op("named_sync", self.number, self.role.threads), sender)
        return self.role.in_each_warp(self.draft, *arrivals)

    def at(self, barrier: Element) -> Block:
        if self.style == "counted":
            return self.send(op("bar_arrive_count", 32, on=barrier))
        return self.send(op("bar_arrive", on=barrier))


def signal(draft: Draft, role: Role, styles: tuple[str, ...] = ("threads", "warps", "counted", "role")) -> Signal:
    style = "threads" if role.solo else draft.rng.choice(styles)
    return Signal(draft, role, style, draft.barrier_numbers(1) if style == "role" else 0)

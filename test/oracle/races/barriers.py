"""Barriers and mbarriers, which also prove that they would pair the same threads under every schedule."""

from collections import deque
from dataclasses import dataclass, field

from races.clocks import Clock, Thread, UnsettledError


class Scheduler:
    def __init__(self) -> None:
        self.ready: deque[Thread] = deque()
        self.bits = 0

    def new_bit(self) -> int:
        self.bits += 1
        return 1 << self.bits

    def next_stretch(self, thread: Thread) -> None:
        thread.now = self.new_bit()
        thread.known |= thread.now

    def release(self, thread: Thread, into: Clock) -> None:
        into.join(thread)
        self.next_stretch(thread)

    def wake(self, threads: list[Thread], clock: Clock) -> None:
        for thread in threads:
            thread.join(clock)
        self.ready.extend(threads)


@dataclass
class Barrier:
    """A named barrier, or the __syncwarp of one mask."""

    scheduler: Scheduler
    last_completion: int = 0
    expected: int = 0
    arrived: int = 0
    clock: Clock = field(default_factory=Clock)
    waiters: list[Thread] = field(default_factory=list)

    def arrive(self, thread: Thread, expected: int, waits: bool) -> None:
        thread.require(self.last_completion, "an arrival may join an earlier round")
        if self.arrived and expected != self.expected:
            raise UnsettledError("two thread counts meet")
        self.expected = expected
        self.arrived += 1
        self.scheduler.release(thread, self.clock)
        if waits:
            self.waiters.append(thread)
        if self.arrived == expected:
            self.last_completion = self.scheduler.new_bit()
            self.clock.known |= self.last_completion
            self.scheduler.wake(self.waiters, self.clock)
            self.arrived, self.clock, self.waiters = 0, Clock(), []


class Mbarrier:
    def __init__(self, scheduler: Scheduler, initialiser: Thread, count: int) -> None:
        self.scheduler, self.count = scheduler, count
        self.pending, self.pending_bytes = count, 0
        # A bit for the initialisation, and one for each completed phase.
        self.milestones = [initialiser.now]
        self.clock, self.last_clock = Clock(), Clock()
        self.waiters: list[Thread] = []
        # The stretches in which threads saw the last completion.
        self.witnesses = 0

    def arrive(self, thread: Thread, expected_bytes: int) -> None:
        if self.pending == 0:
            raise UnsettledError("an arrival is one too many")
        self.scheduler.release(thread, self.clock)
        self.pending -= 1
        self.update(thread, expected_bytes)

    def deliver(self, issuer: Thread, copy: int, size: int) -> None:
        self.clock.known |= copy
        self.update(issuer, -size)

    def update(self, thread: Thread, size: int) -> None:
        thread.require(self.milestones[-1], "an arrival or a copy may reach an earlier phase")
        self.pending_bytes += size
        if self.pending or self.pending_bytes:
            return
        self.clock.require(self.witnesses, "a waiter may miss its phase")
        self.milestones.append(self.scheduler.new_bit())
        self.clock.known |= self.milestones[-1]
        self.pending, self.witnesses, self.last_clock, self.clock = self.count, 0, self.clock, Clock()
        waiters, self.waiters = self.waiters, []
        for waiter in waiters:
            self.let_pass(waiter)

    def wait(self, thread: Thread, parity: int) -> None:
        if len(self.milestones) % 2 == parity:
            self.let_pass(thread)
        else:
            self.waiters.append(thread)

    def let_pass(self, thread: Thread) -> None:
        thread.require(self.milestones[-2:][0], "a wait may pass on an earlier phase")
        self.scheduler.next_stretch(thread)
        self.witnesses |= thread.now
        self.scheduler.wake([thread], self.last_clock)

"""Plays the events of one cluster in one schedule, by the PTX ISA's rules and, where it has none, as an H100 does."""

import collections
import heapq
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

from traces import Event, Place, Traces

ENDS, HANGS, FAULTS = "ends", "hangs", "faults"
# A warp that has taken this many tiles is in a loop that it will not leave.
MAX_LOADS = 24
# How long the next step of the agent with this number takes. The last number stands for all copies.
Delay = Callable[[int], float]


class FaultError(Exception):
    """The hardware would end the launch with an error."""


class LivelockError(Exception):
    pass


@dataclass(slots=True)
class Agent:
    """A warp, or a copy in flight."""

    number: int
    rank: int
    events: list[Event]
    next: int = 0
    loaded: tuple[int, ...] = ()
    registers: int = 0
    # The phase in which it last arrived at an mbarrier, a named barrier and the cluster barrier.
    token: int = 0
    named_phase: int = 0
    cluster_phase: int = 0
    last_copy_ends: float = 0


@dataclass(slots=True)
class Barrier:
    """An mbarrier counts arrivals down. The other kinds count warps up, and have a count of 0 for "all"."""

    count: int = 0
    arrivals: int = 0
    bytes: int = 0
    phase: int = 0
    # Another block brought too many arrivals, which only the owner's next use of the mbarrier shows.
    broken: bool = False
    waiters: list[Agent] = field(default_factory=list)


class Mbarriers(dict[Place, Barrier]):
    def __missing__(self, _: Place) -> Barrier:
        """One that lies past the end of its array is undefined."""
        raise FaultError


class Machine:
    """An action that cannot happen yet returns the barrier to wait at, and is tried again when that changes."""

    def __init__(self, traces: Traces, delay: Delay) -> None:
        kernel = traces.kernel
        self.traces, self.delay, self.now = traces, delay, 0.0
        self.queue: list[tuple[float, int, Agent]] = []
        self.order = itertools.count()
        self.copies = kernel.cluster_size * kernel.warps
        self.live = [kernel.warps] * kernel.cluster_size
        self.memory: dict[Place, int] = {}
        self.mbarriers = Mbarriers()
        self.named: dict[tuple[int, int], Barrier] = collections.defaultdict(Barrier)
        self.cluster = Barrier()
        # Spare registers, for each block and each place in a warpgroup.
        self.pools: dict[tuple[int, int], Barrier] = collections.defaultdict(Barrier)
        for number in range(self.copies):
            rank, warp = divmod(number, kernel.warps)
            self.schedule(Agent(number, rank, traces.after(rank, warp, ()), registers=kernel.registers))

    def run(self) -> str:
        try:
            while self.queue:
                self.now, _, agent = heapq.heappop(self.queue)
                action, place, first, second = agent.events[agent.next]
                agent.next += 1
                if obstacle := getattr(self, action)(agent, place, first, second):
                    agent.next -= 1
                    obstacle.waiters.append(agent)
                elif agent.next < len(agent.events):
                    self.schedule(agent)
        except FaultError:
            return FAULTS
        except LivelockError:
            return HANGS
        return HANGS if any(self.live) else ENDS

    def schedule(self, agent: Agent, not_before: float = 0) -> float:
        time = max(self.now + self.delay(agent.number), not_before)
        heapq.heappush(self.queue, (time, next(self.order), agent))
        return time

    def complete(self, barrier: Barrier, arrivals: int = 0) -> None:
        barrier.phase, barrier.arrivals = barrier.phase + 1, arrivals
        self.wake(barrier)

    def wake(self, barrier: Barrier) -> None:
        for waiter in barrier.waiters:
            self.schedule(waiter)
        barrier.waiters.clear()

    def bar_init(self, _: Agent, place: Place, count: int, __: int) -> None:
        self.mbarriers[place] = Barrier(count, count)

    def arrive(self, _: Agent, place: Place, arrivals: int, expected_bytes: int) -> None:
        """The lanes of a warp arrive in one step, which cannot reach into the next phase."""
        barrier = self.mbarriers[place]
        if arrivals > barrier.arrivals or barrier.broken:
            raise FaultError
        barrier.arrivals -= arrivals
        barrier.bytes += expected_bytes
        if barrier.arrivals == 0 and barrier.bytes == 0:
            self.complete(barrier, barrier.count)

    def arrive_from_afar(self, agent: Agent, place: Place, arrivals: int, expected_bytes: int) -> None:
        barrier = self.mbarriers[place]
        if place[0] == agent.rank:
            self.arrive(agent, place, arrivals, expected_bytes)
        elif not self.live[place[0]]:
            raise FaultError
        elif arrivals > barrier.arrivals or barrier.broken:
            barrier.broken = True
            self.wake(barrier)
        else:
            self.arrive(agent, place, arrivals, expected_bytes)

    def start_copy(self, agent: Agent, place: Place, size: int, multicast: int) -> None:
        self.schedule(Agent(self.copies, agent.rank, [Event("end_copy", place, size, multicast)]))

    def end_copy(self, agent: Agent, place: Place, size: int, multicast: int) -> None:
        if multicast and not self.live[agent.rank]:
            raise FaultError
        self.arrive_from_afar(agent, place, 0, -size)

    def arrive_later(self, agent: Agent, place: Place, arrivals: int, pending_bytes: int) -> None:
        """Without .noinc, each lane holds the phase open as a pending byte does, and makes no room for an arrival."""
        self.mbarriers[place].bytes += pending_bytes
        copy = Agent(self.copies, agent.rank, [Event("arrive", place, arrivals, -pending_bytes)])
        agent.last_copy_ends = self.schedule(copy, agent.last_copy_ends)

    def bar_wait(self, _: Agent, place: Place, parity: int, __: int) -> Barrier | None:
        barrier = self.mbarriers[place]
        if barrier.broken:
            raise FaultError
        return barrier if barrier.phase % 2 == parity else None

    def take_token(self, agent: Agent, place: Place, arrivals: int, _: int) -> None:
        agent.token = self.mbarriers[place].phase
        self.arrive(agent, place, arrivals, 0)

    def wait_for_token(self, agent: Agent, place: Place, *_: int) -> Barrier | None:
        return self.bar_wait(agent, place, agent.token % 2, 0)

    def named_arrive(self, agent: Agent, _: Place, number: int, threads: int) -> None:
        barrier = self.named[agent.rank, number]
        if barrier.arrivals and barrier.count != threads // 32:
            raise FaultError
        barrier.count, agent.named_phase = threads // 32, barrier.phase
        barrier.arrivals += 1
        self.release(barrier, self.live[agent.rank])

    def named_wait(self, agent: Agent, _: Place, number: int, __: int) -> Barrier | None:
        barrier = self.named[agent.rank, number]
        return barrier if barrier.phase == agent.named_phase else None

    def cluster_arrive(self, agent: Agent, *_: object) -> None:
        agent.cluster_phase = self.cluster.phase
        self.cluster.arrivals += 1
        self.release(self.cluster, sum(self.live))

    def cluster_wait(self, agent: Agent, *_: object) -> Barrier | None:
        return self.cluster if self.cluster.phase == agent.cluster_phase else None

    def release(self, barrier: Barrier, live_warps: int) -> None:
        """Warps that have exited hold up only a barrier with a count."""
        if barrier.arrivals >= (barrier.count or live_warps):
            self.complete(barrier)

    def exit(self, agent: Agent, *_: object) -> None:
        self.live[agent.rank] -= 1
        self.release(self.named[agent.rank, 0], self.live[agent.rank])
        self.release(self.cluster, sum(self.live))

    def registers_dec(self, agent: Agent, _: Place, registers: int, __: int) -> None:
        pool = self.pools[agent.rank, agent.number % 4]
        pool.count, agent.registers = pool.count + agent.registers - registers, registers
        self.wake(pool)

    def registers_inc(self, agent: Agent, _: Place, registers: int, __: int) -> Barrier | None:
        pool = self.pools[agent.rank, agent.number % 4]
        if pool.count < registers - agent.registers:
            return pool
        pool.count, agent.registers = pool.count + agent.registers - registers, registers
        return None

    def store(self, _: Agent, place: Place, value: int, __: int) -> None:
        self.memory[place] = value

    def load(self, agent: Agent, place: Place, *_: int) -> None:
        if len(agent.loaded) == MAX_LOADS:
            raise LivelockError
        agent.loaded += (self.memory[place],)
        warp = agent.number % self.traces.kernel.warps
        agent.events, agent.next = self.traces.after(agent.rank, warp, agent.loaded), 0

"""Runs a pipeline under many schedules. A schedule gives each warp, and the copies, a pace."""

import itertools
import random
from collections.abc import Iterator

from ir import Kernel
from machine import Delay, Machine
from traces import Traces

# An agent this much slower than the rest moves only when they cannot.
STARVED = 1e4


def at_paces(rng: random.Random, paces: list[float]) -> Delay:
    uniform = rng.random
    return lambda agent: paces[agent] * uniform()


def with_stalls(rng: random.Random, probability: float) -> Delay:
    uniform = rng.random
    return lambda _: uniform() * (STARVED if uniform() < probability else 1)


def in_step(rng: random.Random, kernel: Kernel) -> Delay:
    """All blocks keep the same time, as they tend to on a GPU."""
    paces = [4 ** rng.random() for _ in range(kernel.warps)] * kernel.cluster_size + [50 ** rng.random()]
    return paces.__getitem__


def schedules(kernel: Kernel, rng: random.Random) -> Iterator[Delay]:
    """First the adversarial ones, and then random ones without end."""
    copies = kernel.cluster_size * kernel.warps
    agents = range(copies + 1)
    groups = [{copies}]
    for role in kernel.roles:
        groups.append({agent for agent in range(copies) if agent % kernel.warps in role})
        groups.append({role[-1] + kernel.warps * rng.randrange(kernel.cluster_size)})
    if kernel.cluster_size > 1:
        groups += [set(range(kernel.warps)), set(range(kernel.warps, 2 * kernel.warps))]

    yield at_paces(rng, [1.0 for _ in agents])
    for group in dict.fromkeys(map(frozenset, groups)):
        for pace in (STARVED, 1 / STARVED):
            yield at_paces(rng, [pace if agent in group else 1 for agent in agents])
    while True:
        yield at_paces(rng, [STARVED ** rng.random() for _ in agents])
        yield with_stalls(rng, rng.choice([0.02, 0.1, 0.3]))
        yield in_step(rng, kernel)


def simulate(kernel: Kernel, count: int) -> frozenset[str]:
    """What became of the kernel in at least one of `count` schedules."""
    traces, seen = Traces(kernel), set()
    for delay in itertools.islice(schedules(kernel, random.Random(0)), count):
        seen.add(Machine(traces, delay).run())
    return frozenset(seen)

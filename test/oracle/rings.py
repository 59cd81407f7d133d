"""Rings of stages that one role fills and others drain."""

from collections.abc import Callable
from dataclasses import dataclass

from draft import Draft, Position, Role, position, signal
from ir import STAGE_BYTES, STAGE_FLOATS, Array, Assign, Block, Element, For, If, Load, Op, Store, Work, op

# The statements for the stage with this index.
PerStage = Callable[[str], Block]


@dataclass
class End:
    """A role's part in a ring: before its loops, in each step before and after its own work, and after its loops."""

    before: Block = ()
    enter: Block = ()
    leave: Block = ()
    after: Block = ()


def read(ring: str, stage: str) -> Work:
    return Work(f"sum += {ring}_data[({stage}) * {STAGE_FLOATS} + lane];")


def own_slot(ring: str, stage: str) -> str:
    return f"{ring}_data[({stage}) * {STAGE_FLOATS} + threadIdx.x % {STAGE_FLOATS}]"


def add_buffer(draft: Draft, ring: str, stages: int) -> None:
    draft.arrays.append(Array("float", f"{ring}_data", stages * STAGE_FLOATS))


def bulk_fill(draft: Draft, ring: str, sharing: str) -> PerStage:
    """One thread announces a stage's bytes and copies them: for its block alone, in slices, or for all blocks."""
    size = draft.cluster_size
    pieces, separate_expect = draft.rng.choice([1, 1, 2]), draft.chance(0.25)

    def fill(stage: str) -> Block:
        full = Element(f"{ring}_full", stage)

        def copy(name: str, offset: str, *operands: int) -> Op:
            addresses = (f"&{ring}_data[({stage}) * {STAGE_FLOATS} + {offset}]", f"in + {offset}")
            return Op(name, full, tuple(map(str, operands)), addresses)

        if sharing == "leader":
            announce = For("peer", str(size), (op("bar_arrive_expect_at", STAGE_BYTES, "peer", on=full),), fixed=True)
            return (announce, copy("bulk_multicast", "0", STAGE_BYTES, 2**size - 1))
        if sharing == "slices":
            copies = [copy("bulk_multicast", f"rank * {STAGE_FLOATS // size}", STAGE_BYTES // size, 2**size - 1)]
        else:
            copies = [copy("bulk_load", str(n * STAGE_FLOATS // pieces), STAGE_BYTES // pieces) for n in range(pieces)]
        if separate_expect:
            return (op("bar_expect", STAGE_BYTES, on=full), *copies, op("bar_arrive", on=full))
        return (op("bar_arrive_expect", STAGE_BYTES, on=full), *copies)

    return fill


def filling_end(draft: Draft, at: Position, stages: int, acquire: Block, fill: Block) -> End:
    # Some producers wait until the ring is drained.
    tail = (For("s", str(stages), (*acquire, *at.advance)),) if draft.chance(0.3) else ()
    return End(at.declare, acquire, (*fill, *at.advance), tail)


def mbarrier_ring(
    draft: Draft, ring: str, stages: int, fill: PerStage, readers: list[tuple[PerStage, PerStage]]
) -> list[End]:
    """The producer's end, then that of each reader, given how it uses a stage and how it releases it."""
    arrive_ahead = draft.chance(0.3)
    at = position(draft, f"{ring}_put", stages, first_parity=int(not arrive_ahead))
    acquire: Block = (op("bar_wait", at.parity, on=Element(f"{ring}_empty", at.stage)),)
    if at.steps and not arrive_ahead and draft.chance(0.5):
        acquire = (If(f"{at.steps} >= {stages}", acquire),)
    ends = [filling_end(draft, at, stages, acquire, fill(at.stage))]
    for use, release in readers:
        at = position(draft, f"{ring}_get", stages, first_parity=0)
        prime = (For("s", str(stages), release("s"), fixed=True),) if arrive_ahead else ()
        wait = op("bar_wait", at.parity, on=Element(f"{ring}_full", at.stage))
        ends.append(End((*at.declare, *prime), (wait, *use(at.stage)), (*release(at.stage), *at.advance)))
    return ends


def local_release(draft: Draft, ring: str, reader: Role) -> tuple[int, PerStage]:
    sender = signal(draft, reader)
    return sender.count, lambda stage: sender.at(Element(f"{ring}_empty", stage))


def remote_release(draft: Draft, ring: str, reader: Role, sharing: str) -> tuple[int, PerStage]:
    """Readers release a stage in each block that sends to them."""
    size = draft.cluster_size
    sender = signal(draft, reader, ("threads", "warps", "warps", "role"))
    lane_for_each_peer = sender.style == "warps" and draft.chance(0.6)

    def release(stage: str) -> Block:
        empty = Element(f"{ring}_empty", stage)
        if sharing == "leader":
            return sender.send(op("bar_arrive_at", 0, on=empty))
        if lane_for_each_peer:
            return (Work("__syncwarp();"), If(f"lane < {size}", (op("bar_arrive_at", "lane", on=empty),)))
        return sender.send(For("peer", str(size), (op("bar_arrive_at", "peer", on=empty),), fixed=True))

    return sender.count * size, release


def data_ring(draft: Draft, ring: str, count: int, fill: PerStage, release: tuple[int, PerStage]) -> list[End]:
    stages = draft.rng.randint(1, 4)
    add_buffer(draft, ring, stages)
    draft.mbarriers(f"{ring}_full", stages, count)
    draft.mbarriers(f"{ring}_empty", stages, release[0])
    return mbarrier_ring(draft, ring, stages, fill, [(lambda stage: (read(ring, stage),), release[1])])


def bulk_ring(draft: Draft, ring: str, writer: Role, reader: Role) -> list[End]:
    sharing = draft.rng.choice(["slices", "slices", "leader", ""]) if draft.cluster_size > 1 else ""
    fill = bulk_fill(draft, ring, sharing)
    release = remote_release(draft, ring, reader, sharing) if sharing else local_release(draft, ring, reader)
    put, get = data_ring(draft, ring, 1, lambda stage: writer.in_each_warp(draft, *fill(stage)), release)
    if sharing == "leader":
        tail = (If("rank == 0", put.after),) if put.after else ()
        put = End(put.before, (), (If("rank == 0", put.enter + put.leave),), tail)
    return [put, get]


def async_ring(draft: Draft, ring: str, writer: Role, reader: Role) -> list[End]:
    counts_itself = draft.chance(0.5)

    def fill(stage: str) -> Block:
        full = Element(f"{ring}_full", stage)
        copy = Work(f"async_load(&{own_slot(ring, stage)}, in + threadIdx.x);")
        if counts_itself:
            return (copy, op("async_arrive_noinc", on=full))
        return (copy, op("async_arrive", on=full), op("bar_arrive", on=full))

    put, get = data_ring(draft, ring, writer.threads, fill, local_release(draft, ring, reader))
    put.after += (Work("async_wait_all();"),)
    return [put, get]


def store_ring(draft: Draft, ring: str, writer: Role, reader: Role) -> list[End]:
    sender = signal(draft, writer)

    def fill(stage: str) -> Block:
        return (Work(f"{own_slot(ring, stage)} = sum;"), *sender.at(Element(f"{ring}_full", stage)))

    return data_ring(draft, ring, sender.count, fill, local_release(draft, ring, reader))


def named_ring(draft: Draft, ring: str, writer: Role, reader: Role) -> list[End]:
    stages, threads = draft.rng.randint(1, 2), writer.threads + reader.threads
    add_buffer(draft, ring, stages)
    full, empty = draft.barrier_numbers(stages), draft.barrier_numbers(stages)
    put, get = f"{ring}_put % {stages}", f"{ring}_get % {stages}"

    def counter(name: str, stage: str) -> Position:
        return Position((Assign(name, "0", "int"),), stage, "", (Assign(name, f"{name} + 1", fixed=False),))

    put_at, get_at = counter(f"{ring}_put", put), counter(f"{ring}_get", get)
    acquire: Block = (op("named_sync", f"{empty} + {put}", threads),)
    prime: Block = (For("s", str(stages), (op("named_arrive", f"{empty} + s", threads),), fixed=True),)
    if draft.chance(0.4):
        acquire, prime = (If(f"{ring}_put >= {stages}", acquire),), ()
    fill = (Work(f"{own_slot(ring, put)} = sum;"), op("named_arrive", f"{full} + {put}", threads))
    enter = (op("named_sync", f"{full} + {get}", threads), read(ring, get))
    leave = (op("named_arrive", f"{empty} + {get}", threads), *get_at.advance)
    return [filling_end(draft, put_at, stages, acquire, fill), End((*get_at.declare, *prime), enter, leave)]


def tile_ring(draft: Draft, readers: list[Role]) -> list[End]:
    """One thread hands its variable `tile` to every other role."""
    stages = draft.rng.randint(1, 3)
    releases = [local_release(draft, "next", reader) for reader in readers]
    draft.arrays.append(Array("int", "next_tile", stages))
    draft.setup.append(For("s", str(stages), (Store(Element("next_tile", "s"), "-1"),), fixed=True))
    draft.mbarriers("next_full", stages, 1)
    draft.mbarriers("next_empty", stages, sum(count for count, _ in releases))

    def fill(stage: str) -> Block:
        return (Store(Element("next_tile", stage), "tile"), op("bar_arrive", on=Element("next_full", stage)))

    def use(stage: str) -> Block:
        return (Load("tile", Element("next_tile", stage)),)

    return mbarrier_ring(draft, "next", stages, fill, [(use, release) for _, release in releases])

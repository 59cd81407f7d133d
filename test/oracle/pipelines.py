"""Generates correct pipelines: chains of specialised roles, and loops that all warps run together."""

import random
from dataclasses import dataclass, field

from draft import Draft, Role, position
from ir import Assign, Block, BreakIf, Element, For, Forever, If, Kernel, Statement, Work, op
from rings import End, add_buffer, async_ring, bulk_fill, bulk_ring, named_ring, read, store_ring, tile_ring

PRODUCER_REGISTERS = 40


@dataclass
class Plan:
    """The ends of rings that a role serves in each trip, and once for each tile."""

    role: Role
    each_trip: list[End] = field(default_factory=list)
    each_tile: list[End] = field(default_factory=list)
    next_tile: End | None = None


def step(ends: list[End]) -> Block:
    return tuple(s for end in ends for s in end.enter) + tuple(s for end in reversed(ends) for s in end.leave)


def over_tiles(body: Block) -> For:
    return For("tile", "tiles", body, start="first", step="stride")


def role_body(plan: Plan, persistent: bool, trips: str) -> Block:
    body = ((For("t", trips, step(plan.each_trip)),) if plan.each_trip else ()) + step(plan.each_tile)
    ends = plan.each_trip + plan.each_tile
    if plan.next_tile:
        ends.append(plan.next_tile)
        body = (Forever((*step([plan.next_tile]), BreakIf("tile < 0"), *body)),)
    elif persistent:
        body = (over_tiles(body),)
    return (*(s for end in ends for s in end.before), *body, *(s for end in ends for s in end.after))


def scheduler_body(put: End) -> Block:
    return (*put.before, over_tiles(step([put])), Assign("tile", "-1", "const int"), *step([put]), *put.after)


def meeting(draft: Draft, role: Role) -> End:
    """The warps of a role meet, or its two halves take turns."""
    style = draft.rng.choice(["named", "token", "turns"])
    if style == "token":
        draft.mbarriers("meet", 1, role.threads)
        return End(enter=(op("bar_meet", on=Element("meet", "0")),))
    if style == "named" or len(role.warps) % 2:
        return End(enter=(op("named_sync", draft.barrier_numbers(1), role.threads),))
    first = draft.barrier_numbers(2)
    half = Assign("half", f"(warp - {role.warps.start}) / {len(role.warps) // 2}", "const int")
    start = If("half == 1", (op("named_arrive", first, role.threads),))
    turn = (op("named_sync", f"{first} + half", role.threads), Work("sum *= 2;"))
    return End((half, start), (*turn, op("named_arrive", f"{first} + (half ^ 1)", role.threads)))


def branches(draft: Draft, bodies: list[tuple[Role, Block]]) -> Block:
    arms = [
        If(role.condition(), (If(draft.leader, body), Work("__syncwarp();")) if role.solo else body)
        for role, body in bodies
    ]
    draft.rng.shuffle(arms)
    if draft.chance(0.4):
        return tuple(arms)
    chain: Block = ()
    for arm in arms:
        chain = (If(arm.condition, arm.body, chain),)
    return chain


def place(draft: Draft, sizes: list[int]) -> list[Role]:
    """Gives the roles their warps, in any order."""
    order = draft.rng.sample(range(len(sizes)), len(sizes))
    starts = [sum(sizes[other] for other in order[: order.index(n)]) for n in range(len(sizes))]
    return [Role(range(start, start + size)) for start, size in zip(starts, sizes)]


def specialised(draft: Draft, persistent: bool) -> tuple[Block, list[Role], int]:
    """A producer, consumers, and perhaps an epilogue and a scheduler; with the registers that each thread gets."""
    rng = draft.rng
    others = [async_ring, store_ring, named_ring]
    ring = bulk_ring if draft.chance(0.85 if draft.cluster_size > 1 else 0.4) else rng.choice(others)
    moves_registers = ring is bulk_ring and draft.chance(0.15)
    has_epilogue = not moves_registers and draft.chance(0.35)
    has_scheduler = persistent and draft.chance(0.45)
    if moves_registers:
        roles = [Role(range(1)), Role(range(4, rng.choice([8, 12])))] + [Role(range(1, 2))] * has_scheduler
    else:
        sizes = [1 if ring is bulk_ring else rng.choice([1, 2, 4]), rng.choice([1, 2, 2, 3, 4, 4, 8])]
        roles = place(draft, sizes + [rng.choice([1, 2])] * has_epilogue + [1] * has_scheduler)
    roles[0].solo = ring is bulk_ring and draft.chance(0.6)

    put, get = ring(draft, "a", roles[0], roles[1])
    plans = [Plan(roles[0], [put]), Plan(roles[1], [get])]
    if draft.chance(0.35):
        plans[1].each_trip.append(meeting(draft, roles[1]))
    if has_epilogue:
        put, get = rng.choice([store_ring, store_ring, named_ring])(draft, "b", roles[1], roles[2])
        each_tile = persistent and draft.chance(0.6)
        (plans[1].each_tile if each_tile else plans[1].each_trip).append(put)
        plans.append(Plan(roles[2], each_tile=[get]) if each_tile else Plan(roles[2], [get]))
    bodies = []
    if has_scheduler:
        roles[-1].solo = True
        put, *gets = tile_ring(draft, roles[:-1])
        bodies.append((roles[-1], scheduler_body(put)))
        for plan, get in zip(plans, gets):
            plan.next_tile = get
    trips = "trips + tile / stride % 2" if persistent and draft.chance(0.4) else "trips"
    bodies += [(plan.role, role_body(plan, persistent, trips)) for plan in plans]
    if not moves_registers:
        return branches(draft, bodies), roles, 0

    consumers = len(roles[1].warps)
    registers = 168 if consumers == 8 else 128
    raised = registers + (registers - PRODUCER_REGISTERS) * 4 // consumers
    light = (op("registers_dec", PRODUCER_REGISTERS), *branches(draft, bodies[:-1]))
    return (If("warp < 4", light, (op("registers_inc", raised), *bodies[-1][1])),), roles, registers


def unified(draft: Draft, persistent: bool) -> tuple[Block, list[Role], int]:
    """All warps drain the ring and then meet, after which one thread refills the stage."""
    rng = draft.rng
    everyone, stages = Role(range(rng.choice([1, 2, 4, 4, 6]))), rng.randint(1, 4)
    multicasts = draft.cluster_size > 1 and draft.chance(0.7)
    add_buffer(draft, "a", stages)
    draft.mbarriers("a_full", stages, 1)
    fill = bulk_fill(draft, "a", "slices" if multicasts else "")
    meet: Block
    if multicasts or (draft.cluster_size > 1 and draft.chance(0.5)):
        meet = rng.choice([(op("cluster_sync"),), (op("cluster_arrive"), Work("sum *= 2;"), op("cluster_wait"))])
    elif draft.chance(0.4):
        draft.mbarriers("meet", 1, everyone.threads)
        meet = (op("bar_meet", on=Element("meet", "0")),)
    else:
        meet = (rng.choice([op("__syncthreads"), op("named_sync", draft.barrier_numbers(1), everyone.threads)]),)

    def refill(condition: str, stage: str) -> If:
        return If(f"warp == 0 && {condition}", everyone.in_each_warp(draft, *fill(stage)))

    at = position(draft, "a_get", stages, first_parity=0)
    total = Assign("total", "trips * (tiles / stride)" if persistent else "trips", "const int")
    prefetch = For("s", str(stages), (refill("s < total", "s"),), fixed=True)
    wait = op("bar_wait", at.parity, on=Element("a_full", at.stage))
    trip = (wait, read("a", at.stage), *meet, refill(f"t + {stages} < total", at.stage), *at.advance)
    return (total, *at.declare, prefetch, For("t", "total", trip)), [everyone], 0


def generate(rng: random.Random) -> Kernel:
    size = rng.choice([1, 1, 1, 2, 2, 4])
    draft = Draft(rng, size, rng.choice(["lane == 0", "elect()"]))
    persistent, clusters = draft.chance(0.45), rng.choice([1, 2]) if size < 4 else 1
    work, roles, registers = (unified if draft.chance(0.18) else specialised)(draft, persistent)
    arguments = {"trips": rng.randint(1, 5) if persistent else rng.randint(1, 12)}

    body: list[Statement] = []
    if size > 1:
        body.append(Assign("rank", "cluster_rank()", "const int"))
    if persistent:
        arguments["tiles"] = clusters * rng.randint(1, 4)
        body.append(Assign("first", f"blockIdx.x / {size}", "const int"))
        body.append(Assign("stride", f"gridDim.x / {size}", "const int"))
    everyone = op("cluster_sync" if size > 1 else "__syncthreads", fixed=True)
    if draft.setup:
        fence = Work("init_fence();" if size > 1 else "proxy_fence();")
        body += [If("warp == 0", (If(draft.leader, (*draft.setup, fence)),)), everyone]
    body += work
    # No block of a cluster leaves while a peer may still signal it.
    if size > 1 or draft.chance(0.3):
        body.append(everyone)
    warps = tuple(role.warps for role in roles)
    return Kernel(
        tuple(body), tuple(draft.arrays), warps, max(w.stop for w in warps), size, clusters, arguments, registers
    )

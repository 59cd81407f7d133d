"""The kernel that belongs to a seed and an index, and the truth about it."""

import random
from dataclasses import dataclass, replace

from cases import CORRECT_EVERY, Case, ToolError
from races import lookalikes, patterns, stages
from races.block import BULK_AT_EXIT, simulate, with_warps_as_one
from races.clocks import UnsettledError
from races.edits import mutate
from races.memory import RACE, UNFENCED, UNWRITTEN
from races.program import Launch, Lines, Program, end_of, render

CORRECT, HARMLESS, RACING, FENCELESS, LIFETIME, DEBATABLE = ROWS = (
    "correct kernels",
    "harmless mutants",
    "races",
    "missing proxy fences",
    "faults of lifetime",
    "counted apart",
)
# The first of these faults that a kernel has decides its row.
ROW_OF_FAULT = {RACE: RACING, UNFENCED: FENCELESS, UNWRITTEN: LIFETIME, BULK_AT_EXIT: LIFETIME}
PATTERNS = (
    patterns.exchange,
    patterns.tiles,
    patterns.transpose,
    patterns.stencil,
    patterns.reduction,
    patterns.scan,
    patterns.double_buffer,
    patterns.helper_called_twice,
    lookalikes.vectors,
    lookalikes.atomics,
    lookalikes.equal_writes,
    lookalikes.unused_reads,
    stages.named_ring,
    stages.copy_groups,
    stages.mbarrier_ring,
    stages.bulk_loads,
    stages.bulk_stores,
)
SHAPES = ((8, 8), (16, 4), (32, 2), (8, 8), (16, 4), (32, 3), (12, 8), (16, 8), (32, 4))
OTHER_TRIPS = range(7)
ELEMENTS = ("uint8_t", "short", "int", "float", "double", "Quad")


@dataclass(frozen=True)
class Truth:
    case: Case
    row: str
    faults: frozenset[str]


def generate(rng: random.Random) -> Program:
    launch = Launch(
        rng.choice(ELEMENTS),
        *rng.choice(SHAPES),
        is_flat=rng.random() < 0.5,
        blocks=rng.choice([1, 3]),
        trips=rng.choice([2, 3, 3, 4, 5]),
        hides_trips=rng.random() < 0.2,
        dynamic_memory=rng.random() < 0.3,
    )
    helpers: Lines = ()
    body: Lines = ()
    for pattern in rng.sample(PATTERNS, rng.choice([1, 1, 1, 1, 2])):
        lines = tuple(filter(None, map(str.strip, pattern(rng, launch).splitlines())))
        first = end_of(lines, 0) if lines[0].startswith("__device__") else 0
        helpers += lines[:first]
        # Two patterns may use one named barrier for different threads.
        body += ("__syncthreads();",) * bool(body) + lines[first:]
    head = ("__global__ void kernel(const T* src, T* dst, int trips) {", "T sum = src[t];")
    return Program(launch, (*helpers, *head, *body, "dst[t] = sum;", "}"))


def classify(program: Program) -> tuple[str, frozenset[str]]:
    faults = simulate(program.launch, program.lines)
    if not faults and program.launch.hides_trips:
        others = (simulate(replace(program.launch, trips=trips), program.lines) for trips in OTHER_TRIPS)
        if any(ROW_OF_FAULT.keys() & other for other in others):
            raise UnsettledError("it is faulty at another trip count")
    if not faults:
        return HARMLESS if program.mutation else CORRECT, faults
    lenient = with_warps_as_one(program.lines)
    remaining = faults if lenient == program.lines else simulate(program.launch, lenient)
    return next((row for fault, row in ROW_OF_FAULT.items() if fault in remaining), DEBATABLE), faults


def truth_of(seed: int, index: int) -> Truth:
    rng = random.Random(f"races/{seed}/{index}")
    correct = generate(rng)
    while True:
        program = mutate(correct, rng) if index % CORRECT_EVERY else correct
        try:
            row, faults = classify(program)
        except UnsettledError as error:
            if program.mutation:
                continue
            raise ToolError(f"seed {seed}, kernel {index} is not mutated, yet {error}") from error
        if faults and not program.mutation:
            raise ToolError(f"seed {seed}, kernel {index} is not mutated, yet it has a {min(faults)}")
        return Truth(Case(index, program, render(program, index), render(correct, index)), row, faults)

"""Assembles a kernel: a shape, some computation, and one or two guarded operations."""

import contextlib

from .carriers import local
from .choices import part
from .expressions import LINEAR, across_lanes, condition, integer, thread_index
from .guards import IDIOMS, conditions_for, guarded
from .ragged import host_code, ragged_site
from .scope import Scope
from .statements import computation
from .values import INT, UNSIGNED, Value, anything, cast

SHAPES = [
    (32, 4, 1), (128, 1, 1), (256, 1, 1), (64, 2, 1), (16, 8, 1), (16, 16, 1), (48, 2, 1),
    (8, 4, 2), (32, 1, 1), (48, 1, 1), (33, 1, 1), (128, 3, 1), (16, 2, 1), (5, 7, 3), (32, 4, 2),
    (1, 128, 1), (384, 1, 1), (1024, 1, 1), (32, 32, 1),
]
INPUTS = [
    anything("n", INT), anything("m", UNSIGNED), anything("blockIdx.x", UNSIGNED),
    anything("data[0]", INT), anything(f"data[{LINEAR[0]}]", INT),
    anything("data[threadIdx.x / 32]", INT), anything("data[threadIdx.y]", INT),
]
GATES = ["n > 2", "blockIdx.x < m", "m % 2 == 0", "n != 0 || m > 3"]
MASKS = [
    "~0u", "~0u", "0xffffu", "0xffff0000u", "0xffu", "0x55555555u",
    "0xffffu << (lane_register() & 16)", "0xffu << (threadIdx.x & 24)", "cuda_warp::lane_mask()",
]
# Whether these may wait depends on who has exited. So that the log shows it, each is alone in its
# kernel and outside loops, and the threads that go on afterwards are recorded.
WAITING = ["sync_block", "sync_lanes", "meet"]
OPEN_SHAPES = [("in.width", 1, 1), ("in.width", 2, 1), ("in.width", 4, 2), (32, "in.rows", 1),
               (48, "in.rows", 1), (128, "in.rows", 1)]
STAND_INS = {"in.width": 128, "in.rows": 4}


@part
def block_shape(_scope, choose):
    if not choose.chance(30):
        return choose.one_of(SHAPES)
    x = 1 + choose.below(choose.one_of([40, 160]))
    y = 1 + choose.below(min(8, 1024 // x))
    return x, y, 1 + choose.below(min(3, 1024 // (x * y)))


@contextlib.contextmanager
def repeated(scope, trips):
    """Yields the body of a loop of at most three trips, and its counter."""
    trip = Value(scope.name("t"), UNSIGNED, 4)
    with scope.block(f"for (unsigned {trip} = 0; {trip} < {trips}; ++{trip})") as inner:
        inner.iteration = str(trip) if scope.iteration == "0" else f"({scope.iteration}) * 4 + {trip}"
        yield inner, trip


@contextlib.contextmanager
def gated(scope, choose, may_loop):
    """The inputs decide whether the yielded scope runs, or how often, and nothing else."""
    if may_loop and choose.chance(30):
        with repeated(scope, "m % 4") as (inner, _):
            inner.writable, inner.may_return = [], False
            yield inner
    else:
        with scope.block(f"if ({choose.one_of(GATES)})") as inner:
            inner.converged = scope.converged
            yield inner


@contextlib.contextmanager
def in_loop(scope, choose):
    trips = choose.one_of(["2", "3", f"({cast(integer(scope, choose, 1), UNSIGNED)} & 3)"])
    with repeated(scope, trips) as (inner, trip):
        inner.readable += [trip, trip]
        if choose.chance(30):
            exit_ = choose.one_of(["break", "continue", "return" if scope.may_return else "break"])
            inner.emit(f"if {condition(inner, choose, 1)} {exit_};")
        yield inner


@contextlib.contextmanager
def in_helper(scope, choose):
    name, argument = scope.name("step"), integer(scope, choose, 1)
    opening = f"__device__ void {name}({argument.type.name} a, unsigned iteration)"
    with scope.function(opening, [argument.spelled("a")]) as body:
        body.iteration = "iteration"
        yield body
    scope.emit(f"{name}({argument}, {scope.iteration});")


@contextlib.contextmanager
def in_helper_called_twice(scope, choose):
    name, argument = scope.name("step"), integer(scope, choose, 1)
    opening = f"// called twice\n__device__ void {name}({argument.type.name} a, unsigned iteration)"
    with scope.function(opening, [argument.spelled("a")]) as body:
        body.iteration = "iteration"
        yield body
    for call in range(2):
        with under_condition(scope, choose) as inner:
            inner.emit(f"{name}({argument}, {call});")


@contextlib.contextmanager
def in_destructor(scope, choose):
    name, argument = scope.name("Scoped"), integer(scope, choose, 1)
    opening = f"struct {name} {{ {argument.type.name} a; unsigned iteration; __device__ ~{name}()"
    with scope.function(opening, [argument.spelled("a")], "} };") as body:
        body.iteration = "iteration"
        yield body
    scope.emit(f"{name} {scope.name('s')}{{{cast(argument, argument.type)}, {scope.iteration}}};")


def in_lambda(scope, _choose):
    return scope.block("[&]", "}();")


def under_condition(scope, choose):
    return guarded(scope, choose, condition(scope, choose, 1))


@part
def surround(scope, choose, stack, may_loop):
    if not choose.chance(30):
        return scope
    places = [in_helper, in_lambda, in_destructor, under_condition]
    place = choose.one_of([*places, in_loop, in_loop] if may_loop else places)
    inner = stack.enter_context(place(scope, choose))
    computation(inner, choose)
    return inner


@part
def site(scope, choose, operation, is_gated):
    may_loop = operation not in WAITING
    with contextlib.ExitStack() as stack:
        if is_gated and choose.chance(70):
            scope = stack.enter_context(gated(scope, choose, may_loop))
        if may_loop and not (is_gated or scope.reads_inputs) and choose.chance(12):
            scope = stack.enter_context(in_helper_called_twice(scope, choose))
        for _ in range(2):
            scope = surround(scope, choose, stack, may_loop)
        for test in conditions_for(scope, choose, operation):
            scope = stack.enter_context(guarded(scope, choose, test))
        scope = surround(scope, choose, stack, may_loop)
        arguments = scope.iteration
        if operation == "initialise":
            slot = "0"
            if choose.chance(50):
                slot = choose.one_of(["threadIdx.y", f"{thread_index(scope, choose)} / 32",
                                      thread_index(scope, choose), integer(scope, choose, 1)])
            arguments += f", static_cast<unsigned>({slot}) % 64"
        elif operation == "sync_lanes":
            arguments += f", {choose.one_of(MASKS)}"
        elif operation == "meet":
            warps = choose.one_of([1, 2, -(-scope.threads // 32), max(1, scope.threads // 64)])
            waits = choose.one_of(["true", f"{LINEAR[0]} / 32 % 2 == 0", f"{LINEAR[0]} >= 32"])
            arguments += f", {32 * warps}, {waits}"
        elif operation == "store":
            arguments += f", static_cast<unsigned>({thread_index(scope, choose)}) / 32 % 64"
        scope.emit(f"{operation}({arguments});")


def write_kernel(choose, always_cross_lane=False):
    """The text of a kernel and its launch, to be placed in a namespace of its own."""
    extents = block_shape(None, choose)
    inputs = choose.one_of([*["none"] * 5, "gates", "gates", "any", "any", "shape", "ragged"])
    if inputs == "shape" and always_cross_lane:
        inputs = "none"
    elif inputs == "shape":
        extents = choose.one_of(OPEN_SHAPES)
    scope = Scope(tuple(STAND_INS.get(extent, extent) for extent in extents))
    if inputs == "any":
        scope.reads_inputs = True
        scope.readable += INPUTS
    elif inputs == "gates" and choose.chance(50):
        scope.emit(f"if (!({choose.one_of(GATES)})) return;")
    if choose.chance(30):
        scope.readable.append(anything("known", INT))

    scope.converged = (choose.chance(25) and inputs != "shape") or always_cross_lane
    for _ in range(1 + choose.below(2) if scope.converged else 0):
        local(scope, across_lanes(scope, choose))
        scope.readable.append(scope.readable[-1])
    computation(scope, choose)

    if inputs == "ragged":
        ragged_site(scope, choose)
    elif choose.chance(28):
        # The block runs the site's destructors.
        with scope.block("") as inner:
            site(inner, choose, choose.one_of(WAITING), inputs == "gates")
        scope.emit("finish_kernel();")
    else:
        operations = [name for name in IDIOMS if name not in WAITING]
        for _ in range(1 + choose.below(2)):
            site(scope, choose, operations.pop(choose.below(len(operations))), inputs == "gates")
            scope.converged = False

    return "\n".join([
        f"// inputs: {inputs}",
        *scope.declarations,
        "__global__ void kernel(int n, unsigned m, const int* data, int known) {",
        *scope.lines,
        "}",
        "void launch(inputs in) {",
        *(f"  {line}" for line in (host_code(scope, choose) if inputs == "ragged" else [])),
        f"  LAUNCH(kernel, dim3({', '.join(map(str, extents))}), in, {choose.one_of([0, 1, 32, -3])});",
        "}\n",
    ])

"""Random integer expressions and conditions over the thread index."""

from .carriers import carried
from .choices import part
from .values import (
    BOOL,
    INT,
    TYPES,
    UNSIGNED,
    Value,
    anything,
    binary,
    cast,
    common_type,
    converted,
    either,
    literal,
    truth,
)

SMALL = [0, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 48, 64, 96, 127, 128, 255, 256]
DIVISORS = [32, 2, 3, 4, 5, 8, 16, 31, 64, 128]
LINEAR = [
    "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))",
    "((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)",
    "cuda_warp::thread_id()",
]
# Each of these is the linear id in some shapes only.
NEARLY_LINEAR = [
    "threadIdx.x", "threadIdx.x", "threadIdx.x", "x_register()",
    "(threadIdx.y * blockDim.x + threadIdx.x)", "(threadIdx.x + 32 * threadIdx.y)",
    "(threadIdx.x * blockDim.y + threadIdx.y)",
]
REGISTERS = [
    "threadIdx.x", "threadIdx.y", "threadIdx.z", "blockDim.x", "blockDim.y", "lane_register()",
    LINEAR[0],
]

INSTRUCTIONS = [
    "shl", "shr", "shr_signed", "bfe", "bfe_signed", "mul24", "mad", "mul_high", "mul_wide", "min",
    "abs", "clz", "extend", "select", "between", "predicated",
]


def index(text):
    return Value(text, UNSIGNED, 2**16)


@part
def thread_index(scope, choose):
    """What the kernel's author takes for the linear id, rightly or not."""
    value = index(choose.one_of(LINEAR if choose.chance(50) else NEARLY_LINEAR))
    if scope.reads_inputs and choose.chance(35):
        stride = choose.one_of(["blockDim.x", scope.threads, 32, 128, 48])
        value = Value(f"(blockIdx.x * {stride} + {value})", UNSIGNED, 2**17)
    if choose.chance(40):
        value = cast(value, choose.one_of(TYPES))
    if choose.chance(20):
        name = scope.name("index")
        scope.declare(f"__device__ {value.type.name} {name}() {{ return {value}; }}")
        value = value.spelled(f"{name}()")
    return carried(scope, choose, value)


def leaf(scope, choose, _depth):
    if choose.chance(45) and scope.readable:
        return choose.one_of(scope.readable)
    if choose.chance(25):
        return literal(choose.one_of([*SMALL, -1, -32, -100, 2**31 - 1]))
    if choose.chance(5):
        return anything("lanes_below()", UNSIGNED)
    return index(choose.one_of(REGISTERS))


def arithmetic(scope, choose, depth):
    left = integer(scope, choose, depth)
    right = integer(scope, choose, depth) if choose.chance(50) else literal(choose.one_of(SMALL))
    return binary(left, choose.one_of("+-*&|^-"), right)


def division(scope, choose, depth):
    left = integer(scope, choose, depth)
    divisor = literal(choose.one_of(DIVISORS))
    if choose.chance(20):
        divisor = choose.one_of([index("blockDim.x"), index("(threadIdx.y + 1)")])
    return binary(left, choose.one_of("/%"), divisor)


def shift(scope, choose, depth):
    left = integer(scope, choose, depth)
    count = literal(choose.one_of([5, 1, 2, 7, 24, 31]))
    if choose.chance(20):
        count = Value("(threadIdx.x & 7)", UNSIGNED, 7)
    return binary(left, choose.one_of([">>", "<<"]), count)


def conversion(scope, choose, depth):
    return cast(integer(scope, choose, depth), choose.one_of([*TYPES, BOOL]))


def unary(scope, choose, depth):
    value = integer(scope, choose, depth)
    form = choose.below(4)
    if form == 0:
        return anything(f"(~{value})", common_type(value))
    if form == 1 and value.bound < INT.limit:
        return anything(f"(-{value})", common_type(value))
    return Value(f"{choose.one_of(['__popc', '__ffs', '__clz'])}({cast(value, INT)})", INT, 32)


def selection(scope, choose, depth):
    first, second = integer(scope, choose, depth), integer(scope, choose, depth)
    if choose.chance(30):
        type_ = choose.one_of([INT, UNSIGNED])
        first, second = cast(first, type_), cast(second, type_)
        return either(f"{choose.one_of(['min', 'max'])}({first}, {second})", first, second)
    return either(f"({condition(scope, choose, depth)} ? {first} : {second})", first, second)


def instruction(scope, choose, depth):
    left = integer(scope, choose, depth)
    right = integer(scope, choose, depth) if choose.chance(40) else literal(choose.one_of(SMALL))
    name = choose.one_of([*(f"ptx_{opcode}" for opcode in INSTRUCTIONS), "__umul24"])
    return anything(f"{name}({left}, {right})", UNSIGNED)


def table(scope, choose, depth):
    name, entries = scope.name("table"), [choose.one_of(SMALL) for _ in range(4)]
    scope.emit(f"constexpr int {name}[] = {{{', '.join(map(str, entries))}}};")
    return Value(f"{name}[{integer(scope, choose, depth)} & 3]", INT, max(entries))


def call(scope, choose, depth):
    argument, name = integer(scope, choose, depth), scope.name("f")
    takes, returns = choose.one_of(TYPES), choose.one_of(TYPES)
    parameter = converted(argument, takes).spelled("a")
    with scope.function(f"__device__ {returns.name} {name}({takes.name} a)", [parameter]) as body:
        if choose.chance(50):
            test = condition(body, choose, depth)
            body.emit(f"if {test} return {integer(body, choose, depth)};")
        body.emit(f"return {integer(body, choose, depth)};")
    return anything(f"{name}({argument})", returns)


FORMS = [leaf, leaf, arithmetic, arithmetic, division, division, shift, conversion, unary,
         selection, call, table, instruction]


@part
def integer(scope, choose, depth):
    form = choose.one_of(FORMS) if depth > 0 else leaf
    return carried(scope, choose, form(scope, choose, depth - 1), 8)


@part
def condition(scope, choose, depth):
    """Always in parentheses."""
    if depth > 0 and choose.chance(25):
        left, right = condition(scope, choose, depth - 1), condition(scope, choose, depth - 1)
        return truth(f"{choose.one_of(['', '!'])}{left} {choose.one_of(['&&', '||', '!='])} {right}")
    left = integer(scope, choose, depth)
    right = integer(scope, choose, 0) if choose.chance(20) else literal(choose.one_of(SMALL))
    return truth(f"{left} {choose.one_of(['<', '==', '>=', '!=', '<=', '>'])} {right}")


@part
def across_lanes(scope, choose):
    """A shuffle, vote, warp reduction or election. Needs a converged scope."""
    value = cast(integer(scope, choose, 2), choose.one_of([INT, UNSIGNED]))
    forms = [
        value.spelled(f"__shfl_sync(~0u, {value}, 0)"),
        value.spelled(f"__shfl_up_sync(~0u, {value}, {choose.one_of([1, 3, 16])})"),
        anything(f"__ballot_sync(~0u, {value} & 1)", UNSIGNED),
        truth(f"__{choose.one_of(['any', 'all'])}_sync(~0u, {value} < 40) != 0"),
        value.spelled(f"__reduce_{choose.one_of(['min', 'max'])}_sync(~0u, {value})"),
        truth("elect()"),
        anything(f"__reduce_{choose.one_of(['add', 'xor'])}_sync(~0u, 0u + {value})", UNSIGNED),
        anything(f"__match_any_sync(~0u, {value} / 4u)", UNSIGNED),
    ]
    # These could read a lane that a short warp lacks.
    if scope.threads % 32 == 0:
        lane, width = choose.one_of([1, 5, 16, 31]), choose.one_of([32, 16, 8])
        source = choose.one_of([lane, lane + 32, "lane_register() ^ 3"])
        forms += [
            value.spelled(f"__shfl_sync(~0u, {value}, {source}, {width})"),
            value.spelled(f"__shfl_down_sync(~0u, {value}, {lane}, {width})"),
            value.spelled(f"__shfl_xor_sync(~0u, {value}, {lane}, {width})"),
        ]
    return choose.one_of(forms)

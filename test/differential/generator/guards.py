"""The conditions that authors write to meet each contract, and the ways to apply a condition."""

import contextlib

from .carriers import carried
from .choices import part
from .expressions import LINEAR, condition, thread_index
from .values import binary, literal, truth


@part
def unit_of(scope, choose, size):
    """The index of the thread's warp or warpgroup."""
    operator, operand = choose.one_of([("/", size), (">>", size.bit_length() - 1)])
    return carried(scope, choose, binary(thread_index(scope, choose), operator, literal(operand)))


def one_unit(scope, choose, size=32):
    unit = choose.below(2 * (scope.threads // size) + 1) // 2
    if choose.chance(25):
        return [truth(f"{thread_index(scope, choose)} < {size}")]
    if choose.chance(15):
        thread = thread_index(scope, choose)
        return [truth(f"{thread} >= {unit * size}"), truth(f"{thread} < {(unit + 1) * size}")]
    if choose.chance(10):
        return [truth(f"threadIdx.y == {choose.below(scope.shape[1])}"), truth("threadIdx.x < 32")]
    if choose.chance(25) and scope.readable:
        picked = choose.one_of(["threadIdx.y", unit_of(scope, choose, size)])
        return [truth(f"{picked} == {choose.one_of(scope.readable)}"),
                truth(f"threadIdx.x < {choose.one_of([32, 1024])}")]
    return [truth(f"{unit_of(scope, choose, size)} == {unit}")]


def one_thread(scope, choose):
    if scope.converged and choose.chance(60):
        # Both are the same throughout a warp, so whole warps hold the election.
        broadcast = f"__shfl_sync(~0u, static_cast<int>({unit_of(scope, choose, 32)}), 0)"
        warp = choose.one_of([broadcast, f"{LINEAR[0]} / 32"])
        return [truth(f"{warp} == {choose.below(2)} && elect()")]
    if choose.chance(30):
        lane = choose.one_of([f"{thread_index(scope, choose)} % 32", "lane_register()"])
        return [*one_unit(scope, choose), truth(f"{lane} == 0")]
    if choose.chance(15):
        return [truth("threadIdx.x == 0"), truth("threadIdx.y == 0 && threadIdx.z == 0")]
    return [truth(f"{thread_index(scope, choose)} == {choose.one_of([0, 0, 0, 1, 32])}")]


def whole_units(scope, choose, size=32):
    if choose.chance(40):
        return one_unit(scope, choose, size)
    test = choose.one_of(["< 2", "!= 0", "% 2 == 0", ">= 1"])
    return [truth(f"({unit_of(scope, choose, size)}) {test}")]


def some_threads(scope, choose):
    if choose.chance(40):
        return [truth(f"{thread_index(scope, choose)} {choose.one_of(['< 4', '% 32 == 0'])}")]
    return one_thread(scope, choose)


def some_lanes(scope, choose):
    if choose.chance(40):
        return whole_units(scope, choose)
    lane = choose.one_of([f"{thread_index(scope, choose)} % 32", "lane_register()",
                          thread_index(scope, choose)])
    return [truth(f"{lane} {choose.one_of(['< 16', '>= 16', '< 8', '% 2 == 0'])}")]


def first_lanes(scope, choose):
    return [truth(f"{thread_index(scope, choose)} % 32 == 0")]


IDIOMS = {
    "allocate": one_unit,
    "deallocate": one_unit,
    "shift": one_thread,
    "initialise": some_threads,
    "transpose": whole_units,
    "set_registers": lambda scope, choose: whole_units(scope, choose, 128),
    "sync_block": whole_units,
    "sync_lanes": some_lanes,
    "meet": whole_units,
    "store": first_lanes,
}


@part
def conditions_for(scope, choose, operation):
    if choose.chance(30):
        return [condition(scope, choose, 3)]
    tests = IDIOMS[operation](scope, choose)
    if choose.chance(20):
        operator = choose.one_of(["&&", "||"])
        tests[-1] = truth(f"{tests[-1]} {operator} {condition(scope, choose, 2)}")
    if len(tests) == 2 and choose.chance(50):
        return [truth(f"{tests[0]} && {tests[1]}")]
    return tests


@contextlib.contextmanager
def guarded(scope, choose, test):
    """Yields the scope that only threads which pass the test enter."""
    form = choose.one_of(["if", "if", "if", "else", "return", "return", "switch", "while",
                          "continue", "goto", "operator"])
    if form == "return" and not scope.may_return:
        form = "if"
    label = scope.name("skip")
    # A carrier could evaluate a shuffle in an index that diverges.
    if "_sync" not in test.text:
        test = carried(scope, choose, test, 25)
    text = test.text if test.text.startswith("(") else f"({test})"
    if form == "return":
        scope.emit(f"if (!{text}) return;")
    elif form == "else":
        scope.emit(f"if (!{text}) {{}}")
    opening, closing = {
        "if": (f"if {text}", "}"),
        "else": ("else", "}"),
        "return": ("", "}"),
        "switch": (f"switch ({text} ? 2 : 5) {{ case 5: break; case 2:", "} }"),
        "while": (f"while {text}", "break; }"),
        "continue": (f"do {{ if (!{text}) continue;", "} } while (false);"),
        "goto": (f"if (!{text}) goto {label};", f"}} {label}:;"),
        "operator": (f"{text} ? [&]", "}() : void();"),
    }[form]
    with scope.block(opening, closing) as inner:
        yield inner

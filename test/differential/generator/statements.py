"""Statements that change local variables under divergent control flow."""

from .choices import part
from .expressions import condition, integer
from .values import TYPES, UNSIGNED, Value, anything, binary, cast


def define(scope, choose, _depth):
    variable = anything(scope.name("w"), choose.one_of(TYPES))
    scope.emit(f"{variable.type.name} {variable} = {integer(scope, choose, 2)};")
    scope.readable.append(variable)
    scope.writable.append(variable)


def assign(scope, choose, depth):
    if not scope.writable:
        define(scope, choose, depth)
    target, value = choose.one_of(scope.writable), integer(scope, choose, 1)
    forms = [f"{target} = {value};", f"{target} ^= {value};", f"{target} >>= 1;", f"{target} /= 3;"]
    if target.type.bits < 32 or not target.type.signed:
        unsigned = cast(value, UNSIGNED)
        forms += [f"++{target};", f"{target}--;", f"{target} += {unsigned};",
                  f"{target} -= {unsigned};", f"{target} *= {unsigned};"]
    else:
        forms.append(f"{target} = {binary(target, '+', value)};")
    scope.emit(choose.one_of(forms))


def branch(scope, choose, depth):
    with scope.block(f"if {condition(scope, choose, 1)}") as inner:
        statement(inner, choose, depth)
    if choose.chance(50):
        with scope.block("else") as inner:
            statement(inner, choose, depth)


def loop(scope, choose, depth):
    counter = Value(scope.name("i"), UNSIGNED, 256)
    trips = choose.one_of(["2", "3", "5", "threadIdx.x % 4", "threadIdx.y % 3", "2", "40"])
    if choose.chance(25):
        trips = f"{cast(integer(scope, choose, 0), UNSIGNED)} % 4"
    if choose.chance(25):
        scope.emit(f"unsigned {counter} = 0;")
        block = scope.block("do", f"}} while (++{counter} < {trips});")
    else:
        block = scope.block(f"for (unsigned {counter} = 0; {counter} < {trips}; ++{counter})")
    with block as inner:
        inner.readable.append(counter)
        if choose.chance(50):
            inner.emit(f"if {condition(inner, choose, 1)} {choose.one_of(['break', 'continue'])};")
        statement(inner, choose, depth)


def strided_loop(scope, choose, depth):
    counter = Value(scope.name("i"), UNSIGNED, 2**12)
    start, step = choose.one_of([("threadIdx.x", "blockDim.x"), ("lane_register()", "32"),
                                 ("threadIdx.x / 32", "4"), ("0", "16")])
    end = f"{cast(integer(scope, choose, 0), UNSIGNED)} % 65"
    opening = f"for (unsigned {counter} = {start}; {counter} < {end}; {counter} += {step})"
    with scope.block(opening) as inner:
        inner.readable.append(counter)
        statement(inner, choose, depth)


def update_by_call(scope, choose, depth):
    if not scope.writable:
        define(scope, choose, depth)
    target, name = choose.one_of(scope.writable), scope.name("update")
    parameter = target.spelled("a")
    with scope.function(f"__device__ void {name}({target.type.name}& a)", [parameter]) as body:
        body.writable.append(parameter)
        if choose.chance(40):
            body.emit(f"if {condition(body, choose, 1)} return;")
        statement(body, choose, depth)
    scope.emit(f"{name}({target});")


def assign_by_two_calls(scope, choose, depth):
    """One function gets the same argument under two conditions."""
    if not scope.writable:
        define(scope, choose, depth)
    target, name = choose.one_of(scope.writable), scope.name("compute")
    parameter, argument = target.spelled("a"), integer(scope, choose, 1)
    opening = f"__device__ {target.type.name} {name}({target.type.name} a)"
    with scope.function(opening, [parameter]) as body:
        body.writable.append(parameter)
        choose.one_of([loop, strided_loop, branch])(body, choose, depth)
        body.emit("return a;")
    for operator in ("=", "^="):
        scope.emit(f"if {condition(scope, choose, 1)} {target} {operator} {name}({argument});")


def switch(scope, choose, depth):
    with scope.block(f"switch ({integer(scope, choose, 1)} & 3)") as cases:
        for label in choose.one_of([("case 0", "default"), ("case 2", "default", "case 1"),
                                    ("case 1: case 3", "case 0")]):
            with cases.block(f"{label}:", choose.one_of(["} break;", "}"])) as inner:
                statement(inner, choose, depth)


@part
def statement(scope, choose, depth):
    forms = [assign, branch, assign, loop, switch, update_by_call, strided_loop,
             assign_by_two_calls]
    choose.one_of(forms if depth > 0 else [assign])(scope, choose, depth - 1)


@part
def computation(scope, choose):
    """Leaves variables in the scope for guards to read."""
    if choose.chance(45):
        define(scope, choose, 0)
        for _ in range(choose.below(4)):
            statement(scope, choose, 2)

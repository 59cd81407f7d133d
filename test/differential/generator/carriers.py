"""Ways for a value to travel from where it is computed to where it is used."""

from .choices import part


def local(scope, value):
    name = scope.name("v")
    scope.emit(f"const {value.type.name} {name} = {value};")
    scope.readable.append(value.spelled(name))
    return name


def template(scope, value):
    name = scope.name("pass")
    scope.declare(f"template <class T> __device__ T {name}(const T& v) {{ return v; }}")
    return f"{name}({value})"


def member(scope, value):
    name, type_ = scope.name("Box"), value.type.name
    scope.declare(
        f"struct {name} {{ int pad = 7; {type_} v; __device__ explicit {name}({type_} a) : v(a) {{}}"
        f" __device__ {type_} get() const {{ return v; }} }};"
    )
    return f"{name}({value}).get()"


def aggregate(scope, value):
    name, first, second = scope.name("Pair"), scope.name("p"), scope.name("p")
    scope.declare(f"struct {name} {{ int other; struct {{ {value.type.name} v; }} in; }};")
    scope.emit(f"{name} {first}{{1, {{0}}}}; {first}.in.v = {value};")
    scope.emit(f"{name} {second} = {first}; {first}.in.v = 0;")
    return f"{second}.in.v"


def array(scope, value):
    name = scope.name("a")
    scope.emit(f"{value.type.name} {name}[3] = {{}}; {name}[1] = {value};")
    return f"{name}[1]"


def array_by_thread(scope, value):
    name = scope.name("a")
    scope.emit(f"{value.type.name} {name}[2] = {{}}; {name}[threadIdx.x % 2] = {value};")
    return f"{name}[threadIdx.x & 1]"


def out_parameter(scope, value):
    setter, name, type_ = scope.name("store"), scope.name("v"), value.type.name
    scope.declare(f"__device__ void {setter}({type_}* to, {type_} v) {{ *to = v; }}")
    scope.emit(f"{type_} {name} = 0; {setter}(&{name}, {value});")
    return name


def reference(scope, value):
    name, alias, type_ = scope.name("v"), scope.name("r"), value.type.name
    scope.emit(f"{type_} {name} = 0; {type_}& {alias} = {name}; {alias} = {value};")
    return name


def capture_by_copy(scope, value):
    name, getter = scope.name("v"), scope.name("get")
    scope.emit(f"auto {name} = {value}; auto {getter} = [=] {{ return {name}; }}; {name} = 0;")
    return f"{getter}()"


def capture_by_reference(scope, value):
    name, getter = scope.name("v"), scope.name("get")
    scope.emit(f"{value.type.name} {name} = 0; auto {getter} = [&] {{ return {name}; }};")
    scope.emit(f"{name} = {value};")
    return f"{getter}()"


def base_class(scope, value):
    base, derived, type_ = scope.name("Base"), scope.name("Derived"), value.type.name
    scope.declare(
        f"struct {base} {{ {type_} v; __device__ operator {type_}() const {{ return v; }} }};\n"
        f"struct {derived} : {base} {{ int v = 3;"
        f" __device__ {derived}({type_} a, int = 0) : {base}{{a}} {{}} }};"
    )
    return f"static_cast<{type_}>({derived}({value}))"


def enumeration(scope, value):
    name = scope.name("Role")
    scope.declare(f"enum class {name} : {value.type.name} {{ first }};")
    return f"static_cast<{value.type.name}>(static_cast<{name}>({value}))"


def binding(scope, value):
    name, maker, bound = scope.name("Two"), scope.name("make"), scope.name("b")
    scope.declare(
        f"struct {name} {{ int other; {value.type.name} v; }};\n"
        f"__device__ {name} {maker}({value.type.name} v) {{ return {{1, v}}; }}"
    )
    scope.emit(f"auto [{bound}_other, {bound}] = {maker}({value}); auto {bound}_copy = {bound};")
    return f"{bound}_copy"


def range_loop(scope, value):
    items, name, type_ = scope.name("a"), scope.name("v"), value.type.name
    scope.emit(f"const {type_} {items}[2] = {{0, static_cast<{type_}>({value})}};")
    scope.emit(f"{type_} {name} = 1;")
    scope.emit(f"for (auto item : {items}) {name} = item;")
    return name


def chosen_pointer(scope, value):
    odd, even, type_ = scope.name("v"), scope.name("v"), value.type.name
    scope.emit(f"{type_} {odd} = 0, {even} = 0; *(threadIdx.x % 2 ? &{odd} : &{even}) = {value};")
    return f"(threadIdx.x & 1 ? {odd} : {even})"


def bit_field(scope, value):
    name, type_ = scope.name("Bits"), value.type
    scope.declare(f"struct {name} {{ unsigned low : 3; {type_.name} v : {type_.bits}; }};")
    return f"static_cast<{type_.name}>({name}{{5, static_cast<{type_.name}>({value})}}.v)"


def copied_bytes(scope, value):
    source, target, type_ = scope.name("v"), scope.name("v"), value.type.name
    scope.emit(f"{type_} {source} = {value}, {target} = 0;")
    scope.emit(f"memcpy(&{target}, &{source}, sizeof {source});")
    return target


def function_pointer(scope, value):
    function, pointer, type_ = scope.name("same"), scope.name("call"), value.type.name
    scope.declare(f"__device__ {type_} {function}({type_} v) {{ return v; }}")
    scope.emit(f"auto* {pointer} = &{function};")
    return f"{pointer}({value})"


def macro(scope, value):
    return f"SAME({value})"


CARRIERS = [
    local, local, local, template, member, aggregate, array, array_by_thread, out_parameter,
    reference, capture_by_copy, capture_by_reference, macro, base_class, enumeration, binding,
    range_loop, chosen_pointer, bit_field, copied_bytes, function_pointer,
]


@part
def carried(scope, choose, value, percent=30):
    if not choose.chance(percent):
        return value
    return value.spelled(choose.one_of(CARRIERS)(scope, value))

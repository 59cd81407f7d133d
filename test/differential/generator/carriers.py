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


def macro(scope, value):
    return f"SAME({value})"


CARRIERS = [
    local, local, local, template, member, aggregate, array, array_by_thread, out_parameter,
    reference, capture_by_copy, capture_by_reference, macro,
]


@part
def carried(scope, choose, value, percent=30):
    if not choose.chance(percent):
        return value
    return value.spelled(choose.one_of(CARRIERS)(scope, value))

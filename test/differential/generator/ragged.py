"""Kernels whose operation stands under a test of the size n, with the host code that allows some sizes."""

import contextlib

from .carriers import carried
from .choices import part
from .expressions import LINEAR, index
from .guards import guarded
from .values import truth

# For each operation, what the size of the block must be a multiple of.
OPERATIONS = {"sync_block": 1, "sync_lanes": 1, "transpose": 32, "set_registers": 128, "meet": 32}


@part
def size_test(scope, choose):
    position = carried(scope, choose, index(f"(blockIdx.x * {scope.threads} + {choose.one_of(LINEAR)})"))
    rest = f"n - static_cast<int>(blockIdx.x) * {scope.threads}"
    return truth(choose.one_of([
        f"{position} < n", f"static_cast<int>({position}) < n", f"n > {position}", f"{position} + 1 <= n",
        f"!({position} >= n)", f"static_cast<int>({LINEAR[0]}) < {rest}",
        f"static_cast<int>({LINEAR[0]}) < min({rest}, {scope.threads})", f"{position} / 32 * 32 < n",
    ]))


@part
def ragged_site(scope, choose):
    operation = choose.one_of([name for name, unit in OPERATIONS.items() if scope.threads % unit == 0])
    operands = {"sync_lanes": ", ~0u", "meet": f", {scope.threads}, true"}.get(operation, "")
    with contextlib.ExitStack() as stack:
        if operation == "transpose" and choose.chance(50):
            opening = f"for (int i = {LINEAR[0]}; i < n % {3 * scope.threads}; i += {scope.threads})"
            inner, iteration = stack.enter_context(scope.block(opening)), f"i / {scope.threads}"
        else:
            inner, iteration = stack.enter_context(guarded(scope, choose, size_test(scope, choose))), "0"
        inner.emit(f"{operation}({iteration}{operands});")
    scope.emit("finish_kernel();")


@part
def host_code(scope, choose):
    """The statements ahead of the launch."""
    lines = ["if (in.n <= 0) return;"]
    if choose.chance(60):
        multiple = choose.one_of([4, 8, 32, 32, 128, scope.threads])
        lines += [f"// n is a multiple of {multiple}", choose.one_of([
            f"if (in.n % {multiple} != 0) return;", f"in.n *= {multiple};",
            f"in.n = (in.n + {multiple - 1}) / {multiple} * {multiple};",
            f"if (in.n / {multiple} * {multiple} < in.n) return;",
        ])]
    return [*lines, f"in.blocks = (in.n + {scope.threads - 1}) / {scope.threads};"]

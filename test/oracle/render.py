"""Prints a pipeline as CUDA, with its launch, in one of several equivalent styles."""

import random
from dataclasses import dataclass

from ir import (
    Advance,
    Assign,
    Block,
    BreakIf,
    For,
    Forever,
    If,
    Kernel,
    Load,
    NewCursor,
    Op,
    Statement,
    Store,
    Work,
)

REGISTERS_OF_A_MULTIPROCESSOR = 65536
SIZES = {"float": 4, "int": 4, "uint64_t": 8}
WAITS = (
    "bar_wait({0});",
    "bar_wait_branching({0});",
    "while (!bar_try({0})) {{}}",
    "while (!bar_test({0})) {{}}",
    "if (!bar_test({0})) bar_wait({0});",
    "if (!bar_try({0})) spin({0});",
    "spin({0});",
)
# Each kernel has its own copy, so that a warning inside the loop belongs to one kernel.
SPIN = """\
__device__ inline void spin(uint64_t* bar, uint32_t parity) {
  bool done = false;
  while (!done) done = bar_try(bar, parity);
}"""


@dataclass(frozen=True)
class Style:
    wait: str
    memory: str
    warp: str
    aligned_barriers: bool
    cluster_at_launch: bool


def choose_style(rng: random.Random) -> Style:
    warp = rng.choice(["threadIdx.x / 32", "threadIdx.x >> 5", "__shfl_sync(0xffffffff, threadIdx.x / 32, 0)"])
    memory = rng.choice(["static", "offsets", "struct"])
    return Style(rng.choice(WAITS), memory, warp, rng.random() < 0.5, rng.random() < 0.5)


def call_text(call: Op, style: Style) -> str:
    barrier = [f"&{call.barrier.array}[{call.barrier.index}]"] if call.barrier else []
    arguments = ", ".join([*call.addresses, *barrier, *call.operands])
    if call.name == "bar_wait":
        return style.wait.format(arguments)
    if call.name == "bar_meet":
        wait = "while (!bar_try_token({}, token)) {{}}" if "while" in style.wait else "bar_wait_token({}, token);"
        return f"{{ const uint64_t token = bar_arrive_token({arguments}); {wait.format(arguments)} }}"
    if call.name.startswith("registers"):
        return f"{call.name}<{arguments}>();"
    suffix = "_aligned" if call.name.startswith("named") and style.aligned_barriers else ""
    return f"{call.name}{suffix}({arguments});"


def lines_of(statement: Statement, style: Style) -> list[str]:
    match statement:
        case Op():
            return [call_text(statement, style)]
        case Assign(name, value, declared_as):
            return [f"{declared_as} {name} = {value};".lstrip()]
        case NewCursor(name, phase):
            return [f"Cursor {name}{{0, {phase}}};"]
        case Advance(cursor, stages):
            return [f"{cursor}.advance({stages});"]
        case Load(name, source):
            return [f"const int {name} = {source.array}[{source.index}];"]
        case Store(target, value):
            return [f"{target.array}[{target.index}] = {value};"]
        case Work(text):
            return [text]
        case BreakIf(condition):
            return [f"if ({condition}) break;"]
        case Forever(body):
            return ["while (true) {", *indented(body, style), "}"]
        case For(name, bound, body, start, step):
            advance = f"++{name}" if step == "1" else f"{name} += {step}"
            return [f"for (int {name} = {start}; {name} < {bound}; {advance}) {{", *indented(body, style), "}"]
        case If(condition, body, otherwise):
            lines = [f"if ({condition}) {{", *indented(body, style)]
            if len(otherwise) == 1 and isinstance(otherwise[0], If):
                first, *rest = lines_of(otherwise[0], style)
                return [*lines, f"}} else {first}", *rest]
            return [*lines, *(["} else {", *indented(otherwise, style)] if otherwise else []), "}"]


def indented(block: Block, style: Style) -> list[str]:
    return [f"  {line}" for statement in block for line in lines_of(statement, style)]


def shared_memory(kernel: Kernel, style: Style) -> tuple[list[str], int]:
    """The declarations, and the bytes that the launch must give."""
    # Buffers come first and mbarriers next, which aligns both.
    arrays = sorted(kernel.arrays, key=lambda array: ["float", "uint64_t", "int"].index(array.type))
    members = [f"{array.type} {array.name}[{array.length}];" for array in arrays]
    if style.memory == "static":
        return [f"__shared__ alignas(16) {member}" for member in members], 0
    lines, offset = ["extern __shared__ __align__(128) unsigned char memory[];"], 0
    if style.memory == "struct":
        lines += [f"struct Storage {{ {' '.join(members)} }};", "auto& storage = *reinterpret_cast<Storage*>(memory);"]
    for array in arrays:
        at_offset = f"reinterpret_cast<{array.type}*>(memory + {offset})"
        address = f"storage.{array.name}" if style.memory == "struct" else at_offset
        lines.append(f"{array.type}* {array.name} = {address};")
        offset += SIZES[array.type] * array.length
    return lines, (offset + 7) // 8 * 8


def launch_lines(kernel: Kernel, name: str, style: Style, shared_bytes: int) -> list[str]:
    blocks, threads = kernel.clusters * kernel.cluster_size, 32 * kernel.warps
    arguments = ", ".join(["in", "out", *map(str, kernel.arguments.values())])
    if kernel.cluster_size == 1 or not style.cluster_at_launch:
        return [f"{name}<<<{blocks}, {threads}, {shared_bytes}, stream>>>({arguments});"]
    return [
        "cudaLaunchAttribute attribute{};",
        "attribute.id = cudaLaunchAttributeClusterDimension;",
        f"attribute.val.clusterDim.x = {kernel.cluster_size};",
        "attribute.val.clusterDim.y = 1;",
        "attribute.val.clusterDim.z = 1;",
        "cudaLaunchConfig_t config{};",
        f"config.gridDim = dim3({blocks});",
        f"config.blockDim = dim3({threads});",
        f"config.dynamicSmemBytes = {shared_bytes};",
        "config.stream = stream;",
        "config.attrs = &attribute;",
        "config.numAttrs = 1;",
        f"cudaLaunchKernelEx(&config, {name}, {arguments});",
    ]


def render(kernel: Kernel, index: int, style: Style) -> str:
    name, threads = f"pipeline{index}", 32 * kernel.warps
    attributes = ""
    if kernel.registers:
        attributes += f"__launch_bounds__({threads}, {REGISTERS_OF_A_MULTIPROCESSOR // threads // kernel.registers}) "
    if kernel.cluster_size > 1 and not style.cluster_at_launch:
        attributes += f"__cluster_dims__({kernel.cluster_size}, 1, 1) "
    parameters = ", ".join(["const float* in", "float* out", *(f"int {argument}" for argument in kernel.arguments)])
    declarations, shared_bytes = shared_memory(kernel, style)
    lines = [
        f"namespace k{index} {{",
        *([SPIN] if "spin" in style.wait else []),
        f"__global__ void {attributes}{name}({parameters}) {{",
        *(f"  {line}" for line in declarations),
        f"  const int warp = {style.warp}, lane = threadIdx.x % 32;",
        "  float sum = 0;",
        *indented(kernel.body, style),
        "  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;",
        "}",
        "void launch(const float* in, float* out, cudaStream_t stream) {",
        *(f"  {line}" for line in launch_lines(kernel, name, style, shared_bytes)),
        "}",
        "}",
    ]
    return "\n".join(lines) + "\n"

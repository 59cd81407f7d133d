"""A kernel as lines of C++, and the file's text for it.

A line holds one statement, perhaps behind an `if`, or opens or closes a block. Every function sees the thread's index
`t`, its `lane` and `warp`, and its column `tx` and row `ty`. Expressions are written to mean the same in Python.
"""

import math
import re
from dataclasses import dataclass

SIZES = {"uint8_t": 1, "short": 2, "int": 4, "float": 4, "double": 8, "uint64_t": 8, "Quad": 16}
DECLARATION = re.compile(r"__shared__ (?P<type>\w+) (?P<name>\w+)(?P<extents>(?:\[\d+\])+);")
Lines = tuple[str, ...]


@dataclass(frozen=True)
class Launch:
    # The type that the lines call `T`.
    element: str
    columns: int
    rows: int
    is_flat: bool
    blocks: int
    # The kernel's argument of that name.
    trips: int
    # Whether the launch reads it from a variable, whose value the linter cannot assume.
    hides_trips: bool
    dynamic_memory: bool

    @property
    def threads(self) -> int:
        return self.columns * self.rows

    def size_of(self, type_name: str) -> int:
        return SIZES[self.element if type_name == "T" else type_name]


@dataclass(frozen=True)
class Program:
    launch: Launch
    lines: Lines
    mutation: str = ""


def extents_of(declaration: re.Match[str]) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", declaration["extents"])))


def split_guard(line: str) -> tuple[str, str]:
    """The condition of a line's `if`, or "", and the rest of the line."""
    if not line.startswith("if ("):
        return "", line
    depth = 0
    for position, character in enumerate(line):
        depth += (character == "(") - (character == ")")
        if character == ")" and depth == 0:
            return line[len("if (") : position], line[position + 2 :]
    raise ValueError(f"unbalanced parentheses: {line}")


def end_of(lines: Lines, first: int) -> int:
    """The index after the statement that starts at `first`, with its blocks."""
    depth = 0
    for index in range(first, len(lines)):
        depth += lines[index].endswith("{") - lines[index].startswith("}")
        if depth == 0:
            return index + 1
    raise ValueError(f"unclosed block: {lines[first]}")


def thread_indices(launch: Launch) -> str:
    if launch.is_flat:
        place = f"t = threadIdx.x, tx = t % {launch.columns}, ty = t / {launch.columns}"
    else:
        place = "tx = threadIdx.x, ty = threadIdx.y, t = ty * blockDim.x + tx"
    return f"const int {place}, lane = t % 32, warp = t / 32;"


def render(program: Program, index: int) -> str:
    launch = program.launch
    text = ['#include "elements.cuh"', f"namespace k{index} {{", f"using T = {launch.element};"]
    depth = dynamic_bytes = 0
    for line in program.lines:
        if array := DECLARATION.fullmatch(line):
            line = line.replace("__shared__", "__shared__ __align__(16)")
            if launch.dynamic_memory:
                pointer = f"{array['type']}(*){array['extents']}"
                line = f"auto& {array['name']} = *reinterpret_cast<{pointer}>(memory + {dynamic_bytes});"
                dynamic_bytes += math.ceil(launch.size_of(array["type"]) * math.prod(extents_of(array)) / 16) * 16
        depth -= line.startswith("}")
        text.append("  " * depth + line)
        depth += line.endswith("{")
        if line.startswith(("__device__", "__global__")):
            text.append(f"  {thread_indices(launch)}")
        if line.startswith("__global__"):
            text.append("  dst += blockIdx.x * 4096;")
            if launch.dynamic_memory:
                text.append("  extern __shared__ __align__(16) unsigned char memory[];")
    block = launch.threads if launch.is_flat else f"dim3({launch.columns}, {launch.rows})"
    arguments = "reinterpret_cast<const T*>(in), reinterpret_cast<T*>(out), trips"
    text += [
        f"{'volatile' if launch.hides_trips else 'constexpr'} int trips = {launch.trips};",
        "void launch(const float* in, float* out, cudaStream_t stream) {",
        f"  kernel<<<{launch.blocks}, {block}, {dynamic_bytes}, stream>>>({arguments});",
        "}",
        "}",
    ]
    return "\n".join(text) + "\n"

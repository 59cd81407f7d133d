"""Turns a kernel's lines into a Python generator function, which yields wherever a thread may have to wait."""

import re

from races.program import DECLARATION, Lines, extents_of, split_guard

BLOCKING = re.compile(r"(?:__sync(?:threads|warp)|named_sync\w*|bar_wait)\(")
FUNCTION = re.compile(r"__(?:device|global)__ \w+ (\w+)\((.*)\) \{")
LOOP = re.compile(r"for \(int (.*); (.*); (.*)\) \{")
RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\]\[", ", "),
        (r"&(\w+)\[([^]]*)\]", r"\1.at(\2)"),
        (r"reinterpret_cast<(?:const )?Quad\*>", "as_quads"),
        (r"^(?:const )?(?:int|T|Quad)\*? ", ""),
        (r"^(\w+)<(\d+)>\(", r"\1(\2, "),
        (r"\+\+(\w+)", r"\1 += 1"),
        (r"(0x[0-9a-f]+)u", r"\1"),
        (r"&&", "and"),
        (r"\|\|", "or"),
        (r"/", "//"),
        (r";$", ""),
    )
]


def respell(text: str) -> str:
    for pattern, replacement in RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def statement(text: str, helpers: list[str]) -> str:
    if array := DECLARATION.fullmatch(text):
        return f"{array['name']} = shared({array['name']!r}, {array['type']!r}, {extents_of(array)})"
    for helper in helpers:
        text = re.sub(rf"{helper}\(.*\)", r"(yield from \g<0>)", text)
    return f"yield {respell(text)}" if BLOCKING.match(text) else respell(text)


def to_python(lines: Lines) -> str:
    """Defines `thread(t, tx, ty, lane, warp)`, which returns the kernel as that thread runs it."""
    code = ["def thread(t, tx, ty, lane, warp):"]
    # The last statement of each open block.
    endings: list[str] = []
    helpers: list[str] = []

    def emit(text: str) -> None:
        code.append(" " * (len(endings) + 1) + text)

    for line in lines:
        if line.startswith("}"):
            emit(endings[-1])
            endings.pop()
        condition, rest = split_guard(line)
        ending = "pass"
        if function := FUNCTION.fullmatch(line):
            helpers.append(function[1])
            emit(f"def {function[1]}({', '.join(parameter.split()[-1] for parameter in function[2].split(','))}):")
            # A function is a generator even if it has lost its only barrier.
            ending = "yield from ()"
        elif loop := LOOP.fullmatch(line):
            emit(respell(loop[1]))
            emit(f"while {respell(loop[2])}:")
            ending = respell(loop[3])
        elif line == "} else {":
            emit("else:")
        elif rest == "{":
            emit(f"if {respell(condition) or True}:")
        elif condition:
            emit(f"if {respell(condition)}: {statement(rest, helpers)}")
        elif line != "}":
            emit(statement(line, helpers))
        if line.endswith("{"):
            endings.append(ending)
    emit("return kernel")
    return "\n".join(code)

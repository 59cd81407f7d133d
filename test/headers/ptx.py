"""Reads just enough of nvcc's PTX to say what an instruction's execution depends on."""

import re

REGISTER = r"%\w+(?:\.[xyz])?"


def kernels(ptx):
    """Maps each kernel's name to its labels and instructions."""
    found = {}
    # Inline assembly can close a brace in the first column too, so the next function ends a body.
    entry = r"\.entry (\w+)\(.*?^\{(.*?)(?=\.entry |\.func |\Z)"
    for name, body in re.findall(entry, ptx, re.DOTALL | re.MULTILINE):
        lines = (line.strip().replace(name, "") for line in re.sub(r"//.*", "", body).splitlines())
        found[name] = [line for line in lines if re.fullmatch(r"[^.].*(:|;|; \})", line)]
    return found


def guard_of(lines, index):
    """The predicate of the nearest branch that jumps over lines[index]."""
    for line in reversed(lines[:index]):
        branch = re.match(r"@!?(%p\d+)\s+bra\s+(\S+);", line)
        if branch and f"{branch[2]}:" in lines[index:]:
            return branch[1]
    return None


def thread_axes(lines, register):
    """The axes of %tid from which a register is computed."""
    sources = {}
    for line in lines:
        if not line.startswith(("@", "st.")) and (registers := re.findall(REGISTER, line)):
            sources.setdefault(registers[0], set()).update(registers[1:])
    seen, pending = set(), {register}
    while pending:
        seen |= pending
        pending = set().union(*(sources.get(name, ()) for name in pending)) - seen
    return {name[-1] for name in seen if name.startswith("%tid.")}


def constant(lines, register):
    """The number that a register holds, if one mov defines it."""
    moves = (re.match(rf"mov\.\w+\s+{register}, (\d+);", line) for line in lines)
    return next((int(move[1]) for move in moves if move), None)


def constants(lines, instruction, position):
    """The constant at an operand's position, for each use of an instruction."""
    uses = (line for line in lines if line.startswith(instruction))
    return [constant(lines, re.findall(REGISTER, line)[position]) for line in uses]

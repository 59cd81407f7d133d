"""The kernel that belongs to a seed and an index, and files that hold many of them."""

import difflib
import hashlib
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ir import Kernel
from mutations import mutate
from pipelines import generate
from races.program import Program
from render import choose_style, render

RUNTIME = Path(__file__).resolve().parent / "runtime"
# One kernel in so many is left correct.
CORRECT_EVERY = 4


class ToolError(Exception):
    pass


@dataclass(frozen=True)
class Case:
    index: int
    kernel: Kernel | Program
    source: str
    unmutated_source: str

    def difference(self) -> list[str]:
        """The lines that the mutation removed and added."""
        lines = difflib.unified_diff(self.unmutated_source.splitlines(), self.source.splitlines(), n=0)
        return [f"{line[0]} {line[1:].strip()}" for line in list(lines)[2:] if line[0] in "+-"]


def case_of(seed: int, index: int) -> Case:
    rng = random.Random(f"{seed}/{index}")
    correct, style = generate(rng), choose_style(rng)
    kernel = mutate(correct, rng) if index % CORRECT_EVERY else correct
    return Case(index, kernel, render(kernel, index, style), render(correct, index, style))


def unit_of(cases: list[Case]) -> tuple[str, list[int]]:
    """The text of a file, and the first line of each kernel in it."""
    text, first_lines = '#include "helpers.cuh"\n', []
    for case in cases:
        first_lines.append(text.count("\n") + 1)
        text += case.source
    return text, first_lines


def fingerprint(case: Case) -> str:
    return hashlib.sha256(case.source.encode()).hexdigest()[:12]


def run_tool(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess[str]:
    try:
        result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(str(error)) from error
    if result.returncode not in statuses:
        details = result.stderr[:3000] or result.stdout[-3000:]
        raise ToolError(f"{command[0]} ended with status {result.returncode}\n{details}")
    return result

"""Hands many kernels to the linter in one file, and sorts what it says by kernel."""

import bisect
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from cases import RUNTIME, Case, ToolError, run_tool, unit_of

DIAGNOSTIC = re.compile(
    r"(?P<file>.+?):(?P<line>\d+):\d+: (?P<level>warning|error|note|(?:order|races) \w+): (?P<text>.*)"
)


@dataclass
class Verdict:
    warnings: list[str] = field(default_factory=list)
    # The kernel's lines of --coverage, from these words on.
    order: str = ""
    races: str = ""

    def has(self, check: str) -> bool:
        return any(warning.endswith(f"[cuda-warp-{check}]") for warning in self.warnings)


def read_verdicts(output: str, source: Path, first_lines: list[int]) -> list[Verdict]:
    """A warning in a helper belongs to the kernel of its first note that is in one."""
    verdicts = [Verdict() for _ in first_lines]
    unplaced = ""
    for match in filter(None, map(DIAGNOSTIC.fullmatch, output.splitlines())):
        level, text = match["level"], match["text"]
        if level == "error":
            raise ToolError(f"the linter could not read a kernel: {match[0]}")
        if level != "note" and unplaced:
            break
        if level == "warning":
            unplaced = text
        if Path(match["file"]).name == source.name:
            verdict = verdicts[bisect.bisect(first_lines, int(match["line"])) - 1]
            if level.startswith("order"):
                verdict.order = f"{level}: {text}"
            elif level.startswith("races"):
                verdict.races = f"{level}: {text}"
            elif unplaced:
                verdict.warnings.append(unplaced)
                unplaced = ""
    if unplaced:
        raise ToolError(f"the linter's warning belongs to no kernel: {unplaced}")
    return verdicts


def lint(linter: Path, config: str, cases: list[Case]) -> list[Verdict]:
    text, first_lines = unit_of(cases)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "kernels.cu"
        source.write_text(text)
        flags = ["-std=c++17", "-arch=sm_90a", f"-I{RUNTIME}"]
        options = ["--no-cache", f"--config={config}", "--coverage"]
        result = run_tool(linter, *options, source, "--", *flags, statuses=(0, 1))
    return read_verdicts(f"{result.stdout}\n{result.stderr}", source, first_lines)

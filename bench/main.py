"""Measures cuda-warp-lint against its targets. Each figure is a ratio within this run."""

import argparse
import sys
import tempfile
from pathlib import Path

from cost import scaling, share
from editor import editor
from harness import ROOT, Bench
from heavy import cutlass, shared, torch
from project import project

PARTS = {"analysis": share, "scaling": scaling, "project": project, "editor": editor,
         "torch": torch, "cutlass": cutlass, "shared": shared}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median (default: 3)")
    parser.add_argument("--cpu-time", action="store_true",
                        help="time torch, cutlass and shared by the processor, for a busy machine")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(ROOT / "build", Path(folder), options.repeats, options.cpu_time)
        for name in options.only or PARTS:
            PARTS[name](bench)
    return bench.missed


if __name__ == "__main__":
    sys.exit(main())

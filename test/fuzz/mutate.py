"""Lints copies of the test inputs that are cut short or lack tokens. None may crash or hang."""

import argparse
import random
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOKEN = re.compile(r"//.*|\w+|<<<|>>>|\S")
# Some inputs spend any budget, and at the default one their copies would take most of the time.
CONFIG = "{CheckOptions: {cuda-warp-linear.StepBudget: 500000}}"


def damage(text, chance):
    spans = [token.span() for token in TOKEN.finditer(text) if not token[0].startswith("//")]
    if chance.random() < 0.2:
        return text[: chance.choice(spans)[0]]
    # Most deletions hit a different function each, so one copy tries several.
    for start, end in sorted(chance.sample(spans, 1 + len(spans) // 150), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linter")
    parser.add_argument("folder", type=Path, help="is emptied, and keeps the copies")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    inputs = ROOT / "test" / "lit"
    sources = sorted(inputs.rglob("*.cu"))
    chance = random.Random(options.seed)
    shutil.rmtree(options.folder, ignore_errors=True)
    options.folder.mkdir(parents=True)
    for number in range(options.count):
        source = chance.choice(sources)
        (options.folder / f"{number}-{source.name}").write_text(damage(source.read_text(), chance))

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    ended = subprocess.run(
        [options.linter, options.folder, "--no-cache", f"--config={CONFIG}", "--timeout=60", "--explain",
         "--", "-arch=sm_100a", "-std=c++20", f"-I{inputs / 'Inputs'}", f"-I{ROOT / 'include'}"],
        capture_output=True, text=True, errors="replace", check=False)
    lost = re.findall(r".*this file is not analysed.*", ended.stdout)
    print(*lost, ended.stderr, sep="\n", end="")
    return bool(lost) or f" {options.count} units," not in ended.stderr


if __name__ == "__main__":
    sys.exit(main())

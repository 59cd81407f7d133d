"""Inputs and commands that the tests in driver/ and integration/ share."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ["CUDA_WARP_BUILD"])
PLUGIN = BUILD / "lib" / "libCudaWarpTidy.so"
ARCH = ["--", "-arch=sm_100a"]
LINEAR, UNANALYZED = "cuda-warp-linear", "cuda-warp-unanalyzed"
CODE_ACTIONS = {"textDocument": {"codeAction": {
    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}, "isPreferredSupport": True}}}

ALLOC = """__device__ inline void alloc() {
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(0));
}
"""
# It selects one warp of a 128x1 block, and four of a 32x4 block.
GUARD = "threadIdx.x / 32 == 0"
LINEAR_GUARD = "(threadIdx.x + 32 * threadIdx.y) / 32 == 0"
KERNEL = f"""__global__ void kernel() {{
  if ({GUARD}) // guard
    alloc();
}}
"""


def launch(shape, kernel="kernel", host="run"):
    return f"void {host}() {{ {kernel}<<<1, dim3({shape})>>>(); }}\n"


LAUNCH = launch("32, 4")
FAULTY = ALLOC + KERNEL + LAUNCH
CORRECT = FAULTY.replace(GUARD, LINEAR_GUARD)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def database(commands, *flags, folder="build"):
    """Writes a database from a list of (file, command) pairs, or of files that get `flags`."""
    usual = shlex.join(["nvcc", "-arch=sm_100a", *flags])
    entries = []
    for entry in commands:
        file, command = entry if isinstance(entry, tuple) else (entry, usual)
        entries.append({"directory": os.getcwd(), "file": str(file), "command": f'{command} -c "{file}"'})
    return write(Path(folder).absolute() / "compile_commands.json", json.dumps(entries))


def marked(file, check=LINEAR, mark="// guard"):
    """The findings that are expected on the lines that hold `mark`."""
    lines = Path(file).read_text().splitlines()
    found = [(str(file), number, check) for number, line in enumerate(lines, 1) if mark in line]
    assert found
    return found


@dataclass
class Run:
    out: str
    err: str

    @property
    def findings(self):
        """(file, line, check), in the order of the output."""
        pattern = r"^(.+):(\d+):\d+: (?:warning|error): .* \[([a-z-]+)(?:,.*)?\]$"
        return [
            (os.path.relpath(file), int(line), check)
            for file, line, check in re.findall(pattern, self.out, re.MULTILINE)
        ]

    @property
    def summary(self):
        return self.err.splitlines()[-1]

    def sites(self, operation, block):
        """The verdicts that --coverage gives to an operation's sites."""
        pattern = rf"^.+:\d+:\d+: (\w+): '{re.escape(operation)}.*, block {block}"
        return set(re.findall(pattern, self.out, re.MULTILINE))


def run(*words, status=0, **options):
    ended = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    allowed = status if isinstance(status, tuple) else (status,)
    assert ended.returncode in allowed, ended.stdout + ended.stderr
    return Run(ended.stdout, ended.stderr)


def lint(*words, **options):
    return run("cuda-warp-lint", *words, **options)


def compile_with_nvcc(file, *flags):
    run("nvcc", "-arch=sm_100a", "-ptx", "-o", "compiled.ptx", *flags, file)


def git(*words, **options):
    return run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *words, **options)


def commit_all(**options):
    git("init", "--quiet", "--initial-branch=main", **options)
    git("add", "--all", **options)
    git("commit", "--quiet", "--message=Test", **options)

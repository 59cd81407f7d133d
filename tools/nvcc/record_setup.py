"""Prints the compile commands of a setup.py that builds PyTorch extensions, and compiles nothing.

cuda-warp-lint carries this text, and runs it with the project's Python:

    python -c TEXT OBJECT_FOLDER_NAME SETUP_PY [ARGUMENT...]
"""

import importlib
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock


def pose_as_cuda_build(torch: Any, extension: Any) -> None:
    """A machine that only lints often has no GPU, and a PyTorch without CUDA."""
    nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc")
    extension.CUDA_HOME = (
        extension.CUDA_HOME or os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or str(nvcc.parents[1])
    )
    header = Path(extension.CUDA_HOME, "include", "cuda.h")
    found = re.search(r"#define CUDA_VERSION (\d+)", header.read_text()) if header.exists() else None
    if found:
        torch.version.cuda = f"{int(found[1]) // 1000}.{int(found[1]) % 1000 // 10}"
    if not torch.cuda.is_available():
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")


def record(extension: Any, commands: list[Any]) -> None:
    """Has torch write each build.ninja as usual, and reads it where torch would run it."""

    def read_ninja_file(build_directory: str, *_: Any, **__: Any) -> None:
        commands.extend(json.loads(subprocess.check_output(["ninja", "-t", "compdb"], cwd=build_directory)))

    build_extensions = extension.BuildExtension.build_extensions

    def build_without_linking(self: Any) -> None:
        self.use_ninja = True
        self.compiler.link_shared_object = lambda *_, **__: None
        # Only here: a setup.py may first build and load a probe of its own.
        with mock.patch.object(extension, "_run_ninja_build", read_ninja_file):
            build_extensions(self)

    # Nothing is built, so nothing need be downloaded for the build.
    setuptools: Any = importlib.import_module("setuptools")
    setuptools._install_setup_requires = lambda *_: None
    extension._check_cuda_version = lambda *_: None
    extension.BuildExtension.build_extensions = build_without_linking


def main() -> None:
    objects, script, *arguments = sys.argv[1:]
    # What the build prints must stay out of the database.
    database = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # The environment need not be activated, and has ninja beside its Python.
    os.environ["PATH"] += os.pathsep + os.path.dirname(sys.executable)
    try:
        extension = importlib.import_module("torch.utils.cpp_extension")
    except ImportError as error:
        sys.exit(f"{sys.executable}: {error}; name a Python that has PyTorch with --torch=PATH")
    pose_as_cuda_build(sys.modules["torch"], extension)
    commands: list[Any] = []
    record(extension, commands)

    setup = Path(script).absolute()
    os.chdir(setup.parent)
    sys.path[0] = str(setup.parent)
    with tempfile.TemporaryDirectory() as scratch:
        sys.argv = [setup.name, "build_ext", "--force", "--build-temp", scratch, "--build-lib", scratch, *arguments]
        runpy.run_path(str(setup), run_name="__main__")
    if not commands:
        sys.exit(f"{script} builds no PyTorch extension; it may need an argument or a variable to do so")
    # The same build must give the same commands each time, or no result could be cached.
    for command in commands:
        command["directory"] = str(setup.parent)
        for key in ("command", "output"):
            command[key] = command.get(key, "").replace(scratch, objects)
    with database:
        json.dump(commands, database, indent=2)


main()

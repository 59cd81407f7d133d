"""Configures lit. Run one test with: lit -v test/lit/<folder>/<test>"""

import os
import shlex
import shutil
from pathlib import Path

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params

here = Path(__file__).resolve().parent
root = here.parents[1]
build = Path(params.get("build", root / "build"))
llvm = params.get("llvm", "/usr/lib/llvm-22/bin")
nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
cuda = Path(os.environ.get("CUDA_HOME", nvcc.parents[1]))

config.name = "cuda-warp"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test" / "lit")
config.environment["CUDA_HOME"] = str(cuda)
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), llvm, str(cuda / "bin"), os.environ["PATH"]]
)


def substitute(name, *words):
    config.substitutions.append((name, shlex.join(map(str, words))))


plugin = build / "lib" / "libCudaWarpTidy.so"
substitute("%{root}", root)
substitute("%{build}", build)
substitute("%{plugin}", plugin)
substitute("%{tidy}", "clang-tidy", f"--load={plugin}", "--quiet", "-checks=-*,cuda-warp-*")
# For tests of who reaches one instruction, whose kernels allocate and never free.
substitute("%{tidy-who}", "clang-tidy", f"--load={plugin}", "--quiet", "-checks=-*,cuda-warp-*,-cuda-warp-lifetime")
substitute("%{who}", "--checks=-cuda-warp-lifetime")
substitute("%{cuda}", "-std=c++17", f"--cuda-path={cuda}", "-isystem", cuda / "include" / "cccl",
           "-Wno-unknown-cuda-version", f"-I{here / 'Inputs'}")
substitute("%{sm100}", "--cuda-gpu-arch=sm_100a")
# Fails on any warning that no CHECK line names. Quoted source lines start with a space.
substitute("%{expect}", "FileCheck", "--implicit-check-not={{^[^ ].* (warning|error): }}")

# These three hold each kernel without a warning to its stated verdict.
substitute("%{coverage}", "not", "cuda-warp-lint", "--no-cache", "--coverage", "--config={}")
substitute("%{nvcc}", "-std=c++17", "-arch=sm_100a", f"-I{here / 'Inputs'}", f"-I{root / 'include'}")
substitute("%{verdicts}", "python3", here / "verdicts.py")

# Keeps the project's own .clang-tidy away from the files that tests write.
Path(config.test_exec_root).mkdir(parents=True, exist_ok=True)
shutil.copy(here / ".clang-tidy", config.test_exec_root)

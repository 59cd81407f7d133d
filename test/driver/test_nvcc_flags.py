"""What nvcc's flags become. No test here parses a file."""

import json
import os
import re
import shlex
from itertools import pairwise
from pathlib import Path

import pytest
from support import database, lint, run, write


def translate(command):
    """Clang's commands, one for each architecture."""
    write("k.cu", "")
    database([("k.cu", command)])
    lint("-p", "build", "--emit-compile-commands=out", status=0)
    return [entry["arguments"] for entry in json.loads(Path("out/compile_commands.json").read_text())]


def values(words, flag):
    return [value for name, value in pairwise(words) if name == flag]


def macros(words):
    return values(words, "-D") + [word[2:] for word in words if re.match("-D.", word)]


def architectures(command):
    return [word.split("=")[1] for words in translate(command) for word in words if "gpu-arch=" in word]


@pytest.mark.parametrize(
    "flags, expected",
    [
        ("-arch=sm_90a", ["sm_90a"]),
        ("--gpu-architecture compute_80 -code sm_86", ["sm_80"]),
        ("-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90", ["sm_90", "sm_80"]),
        ("'--generate-code=arch=compute_100a,code=[compute_100a,sm_100a]'", ["sm_100a"]),
        ("-gencode code=sm_86,arch=compute_86 -gencode arch=compute_86,code=compute_86", ["sm_86"]),
        ("-arch=sm_100f", ["sm_100"]),
        ("-arch=native", ["sm_100a", "sm_90a"]),
    ],
)
def test_architectures(flags, expected):
    assert architectures(f"nvcc {flags}") == expected


@pytest.mark.parametrize("flags", ["", "-arch=all", "-arch=all-major"])
def test_implied_architectures_are_those_of_nvcc(flags):
    ours = architectures(f"nvcc {flags}")
    steps = run("nvcc", "--dryrun", "-c", "k.cu", *flags.split()).err
    assert set(ours) == {f"sm_{number}" for number in re.findall(r"-D__CUDA_ARCH__=(\d+)0\b", steps)}


@pytest.mark.parametrize(
    "flags",
    ["-arch=sm_100a", "-arch=sm_100f", "-arch=sm_90a", "-arch=sm_80 -G -rdc=true",
     "-arch=sm_80 --extended-lambda --expt-relaxed-constexpr --default-stream per-thread",
     "-arch=sm_80 -ewp"],
)
def test_macros_are_those_of_nvcc(flags):
    [words] = translate(f"nvcc {flags}")
    steps = run("nvcc", "--dryrun", "-c", "k.cu", *flags.split()).err.splitlines()
    theirs = macros(shlex.split([step for step in steps if " -E " in step and "-D__CUDA_ARCH__" in step][-1]))
    told = re.compile("__CUDACC_(VER_M|RDC|DEBUG|EWP|EXT|RELAXED)|__CUDA_ARCH_(SPEC|FAM|LIST)|CUDA_API_PER")
    assert set(filter(told.match, macros(words))) == set(filter(told.match, theirs))


def test_every_option_in_the_help_of_nvcc_is_known():
    samples = {"--std": "c++17", "--gpu-architecture": "sm_90", "--generate-code": "arch=compute_90",
               "--options-file": write("empty.rsp", ""), "--x": "cu", "--ftemplate-depth": "99",
               "--optimize": "2", "--Werror": "reorder", "--dependency-output": "k.d"}
    options = re.findall(r"^(--[\w-]+)( [^ (][^(]*?)? *\((-[\w-]+)\)", run("nvcc", "--help").out, re.MULTILINE)
    assert len(options) > 100
    flags = []
    for long, value, short in options:
        if not long.startswith("--forward-unknown"):
            for name in (long, short):
                # An option that took the wrong number of words would lose this macro.
                flags += [name, *([samples.get(long, "-1")] if value or long in samples else []), f"-DAFTER{len(flags)}"]
    [words] = translate(shlex.join(map(str, ["nvcc", *flags])))
    assert {flag[2:] for flag in flags if str(flag).startswith("-DAFTER")} <= set(macros(words))


def test_folders_and_macros():
    [words] = translate(r"nvcc -Ia,b -I c --include-path=d -isystem=/e -DA=1,B '-DC=f(1\,2)' -UD -include p.h")
    assert values(words, "-I") == [os.path.abspath(name) for name in "abcd"]
    assert "/e" in values(words, "-isystem")
    assert {"A=1", "B", "C=f(1,2)"} <= set(macros(words))
    assert values(words, "-U") == ["D"]
    assert "p.h" in values(words, "-include")


def test_host_compiler_flags_count():
    [words] = translate("nvcc -std=c++20 -Xcompiler=-DHOST,-fPIC -Xcompiler '-Ih -std=c++14 -fgcc-only'")
    assert "HOST" in macros(words)
    assert values(words, "-I") == [os.path.abspath("h")]
    assert "-std=c++14" in words


@pytest.mark.parametrize(
    "flags",
    ["-DA=1 -Xcompiler -DA=2,-DB -UB -Ione -Xcompiler -Itwo",
     "-std=c++17 -Xcompiler -std=c++20,-fopenmp,-O2 -G -dopt=on",
     "-arch=sm_80 -arch=sm_90 -rdc=true -rdc=false -O3 -Xcompiler -O0 -Xnvdisasm -c -Xnvasm -c",
     "-forward-unknown-to-host-compiler -Wp,-DA=3 -DA=4 -O0 -G"],
)
def test_preprocessor_sees_what_that_of_nvcc_sees(flags):
    [words] = translate(f"nvcc {flags}")
    for name in ("one", "two"):
        write(f"{name}/where.h", f"#define WHERE {name}\n")
    write("k.cu", "#if __has_include(<where.h>)\n#include <where.h>\n#endif\n"
          "seen: A B WHERE __cplusplus __CUDA_ARCH__ _OPENMP __OPTIMIZE__ __CUDACC_DEBUG__ __CUDACC_RDC__ "
          "__CUDACC_DEVICE_ATOMIC_BUILTINS__\n")
    ours = run(*[word for word in words if word != "-fsyntax-only"], "-E")
    theirs = run("nvcc", "-E", "k.cu", *flags.split())
    assert ours.out.split("seen:")[-1].split() == theirs.out.split("seen:")[-1].split()


def test_values_of_other_tools_are_not_inputs():
    [words] = translate("nvcc -G -DKEPT -Xptxas -v -Xcudafe --diag_suppress=1 -ccbin g++ --threads 4 "
                        "-Werror all-warnings -Xptxas -DNOT")
    assert "KEPT" in macros(words) and "NOT" not in macros(words)
    assert not {"g++", "4", "all-warnings", "-Werror", "-v"} & set(words)


def test_options_files():
    write("a.rsp", '\ufeff-I"with space"\r\n--options-file b.rsp\r\n')
    write("b.rsp", "-DNESTED")
    write("c.rsp", "-DAT")
    [words] = translate("nvcc -optf a.rsp @c.rsp")
    assert values(words, "-I") == [os.path.abspath("with space")]
    assert {"NESTED", "AT"} <= set(macros(words))


@pytest.mark.parametrize("prefix", ["ccache", "/usr/bin/sccache", "cmake -E env CCACHE_DIR=/x/nvcc ccache"])
def test_launchers(prefix):
    assert translate(f"{prefix} nvcc -arch=sm_90a -DA") == translate("nvcc -arch=sm_90a -DA")


def test_environment_flags(monkeypatch):
    monkeypatch.setenv("NVCC_PREPEND_FLAGS", "-DFIRST")
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "-DLAST")
    [words] = translate("nvcc -DMIDDLE")
    assert values(words, "-D")[-3:] == ["FIRST", "MIDDLE", "LAST"]


def test_clang_command():
    [words] = translate("clang++ -x cuda --offload-arch=sm_90a -DLIST=1,2 -Werror -O2")
    assert "--cuda-gpu-arch=sm_90a" in words and "LIST=1,2" in macros(words)


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--no-such-flag", "unknown flag '--no-such-flag'"),
        ("-arch=hopper", "'hopper' is not a GPU architecture"),
        ("-arch=sm_999", "unsupported GPU architecture 'sm_999'"),
        ("-gencode code=sm_90", "has no 'arch='"),
        ("-arch", "'-arch' needs a value"),
        ("--options-file missing.rsp", "missing.rsp': No such file"),
        ("--options-file loop.rsp", "does 'loop.rsp' name itself?"),
        ("-std=c++99", "invalid value 'c++99'"),
    ],
)
def test_bad_flags(flags, message):
    write("loop.rsp", "-optf loop.rsp")
    ended = lint(write("k.cu", ""), "--", *flags.split(), status=2)
    assert message in ended.out + ended.err

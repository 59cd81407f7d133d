"""The cache of results, and the precompiled prelude."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ALLOC, ARCH, FAULTY, KERNEL, launch, lint, marked, run, write

# No unit can be parsed in this time, so only a stored result can come back.
ONLY_CACHE = "--timeout=0.000001"
FLAGS = [*ARCH, "-Ifirst", "-Isecond"]


@pytest.fixture
def cached():
    """A clean unit whose result is in the cache."""
    write("second/rows.h", "#ifndef ROWS\n#define ROWS 1\n#endif\n")
    write("k.cu", f"#include <rows.h>\n{ALLOC}{KERNEL}" + launch("32, ROWS"))
    lint("k.cu", *FLAGS, status=0)


def test_only_content_counts(cached):
    os.utime("second/rows.h", (1, 1))
    lint("k.cu", ONLY_CACHE, *FLAGS, status=0)
    assert "timed out" in lint("k.cu", ONLY_CACHE, "--no-cache", *FLAGS, status=2).out


def test_changed_header_of_the_same_size_and_time(cached):
    header = Path("second/rows.h")
    before = header.stat()
    header.write_text(header.read_text().replace("1", "4"))
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert lint("k.cu", *FLAGS, status=1).findings == marked("k.cu")


def test_new_header_that_hides_the_old(cached):
    write("first/rows.h", "#define ROWS 4\n")
    lint("k.cu", *FLAGS, status=1)


def test_changed_flags(cached):
    lint("k.cu", *FLAGS, "-DROWS=4", status=1)


def test_changed_options(cached):
    write(".clang-tidy", "CheckOptions: {cuda-warp-linear.OneThreadFunctions: alloc}")
    lint("k.cu", *FLAGS, status=1)


def test_changed_tool(cached):
    other = shutil.copy(shutil.which("cuda-warp-lint"), "./other")
    run(other, "k.cu", ONLY_CACHE, *FLAGS, status=0)
    with open(other, "ab") as program:
        program.write(b"\0")
    run(other, "k.cu", ONLY_CACHE, *FLAGS, status=2)


def test_failure_is_not_stored():
    lint(write("k.cu", FAULTY), ONLY_CACHE, *ARCH, status=2)
    lint("k.cu", *ARCH, status=1)


def test_concurrent_runs_and_damage():
    words = [write("a.cu", FAULTY), write("b.cu", FAULTY), "--cache-dir=cache"]
    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(lambda _: lint(*words, *ARCH, status=1), range(2))
    assert others == [first] and first.findings == marked("a.cu") + marked("b.cu")

    entries = [entry for entry in Path("cache").iterdir() if entry.stat().st_size]
    assert len(entries) == 3, "two results and the prelude"
    for entry in entries:
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 1
        entry.write_bytes(content)
    assert lint(*words, *ARCH, status=1) == first
    assert lint(*words, ONLY_CACHE, *ARCH, status=1) == first


def test_cache_that_cannot_be_written():
    write("file", "")
    lint(write("k.cu", FAULTY), "--cache-dir=file/cache", *ARCH, status=1)


def test_prelude_yields_to_a_header_of_the_same_name():
    write("own/assert.h", "#define ROWS 4\n#include_next <assert.h>\n")
    write("k.cu", f"#include <assert.h>\n{ALLOC}{KERNEL}" + launch("32, ROWS"))
    assert lint("k.cu", *ARCH, "-Iown", status=1).findings == marked("k.cu")


def test_prelude_keeps_the_macros_of_each_unit():
    write("k.cu", ALLOC + KERNEL + launch("32, __CUDA_ARCH_LIST__ / 250 * ROWS"))
    assert lint("k.cu", *ARCH, "-DROWS=1", status=1).findings == marked("k.cu")

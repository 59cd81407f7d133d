"""An image that keeps a library's instantiations gives what a plain parse gives, whatever the edit."""

from pathlib import Path

import pytest
from support import ALLOC, ARCH, GUARD, LINEAR, lint, write

FLAGS = [*ARCH, "-I", "lib"]
# It is heavy by its size, and Chain makes a parse costly by its many classes.
LIBRARY = "#pragma once\n/*" + "padding\n" * 140_000 + f"""*/
{ALLOC}namespace cute {{
template <int Tag, int Depth> struct Chain : Chain<2 * Tag, Depth - 1>, Chain<2 * Tag + 1, Depth - 1> {{}};
template <int Tag> struct Chain<Tag, 0> {{}};
template <int N> struct Rows {{ static constexpr int value = N; }};
template <int N> __global__ void kernel() {{ if ({GUARD}) alloc(); }}
template <int N> void start() {{ kernel<N><<<1, dim3(32, Rows<N>::value)>>>(); }}
template <int N> void start_slowly() {{ Chain<N << 14, 13> chain; start<N>(); }}
}}
"""
TOP = "#include <cute/lib.h>\n"
RUN = "void run() { cute::start<4>(); }\n"


@pytest.fixture(autouse=True)
def library():
    write("lib/cute/lib.h", LIBRARY)


def drafts():
    return {entry.stat().st_mtime_ns for entry in Path("cache").iterdir() if b"__cuda_warp_draft" in entry.read_bytes()}


def checks_in(text):
    words = ["--coverage", write("k.cu", text), *FLAGS]
    cached = lint("--cache-dir=cache", *words, status=(0, 1, 2))
    assert cached == lint("--plain-parse", "--no-cache", *words, status=(0, 1, 2))
    return [check for _, _, check in cached.findings]


def test_one_draft_serves_every_edit_below_the_includes():
    own = f"__global__ void own() {{ if ({GUARD}) alloc(); }}\nvoid also() {{ own<<<1, dim3(32, ROWS)>>>(); }}\n"
    assert checks_in(TOP + "#define ROWS 2\n" + RUN + own) == [LINEAR] * 2
    first = drafts()
    assert len(first) == 1
    assert checks_in(TOP + "\n\n" + RUN) == [LINEAR]
    assert checks_in(TOP + "constexpr int ROWS = 1;\n" + RUN.replace("4", "1") + own) == []
    assert drafts() == first


@pytest.mark.parametrize("addition", [
    "template <> struct cute::Rows<4> { static constexpr int value = 1; };",
    "namespace cute { template <> struct Rows<4> { static constexpr int value = 1; }; }",
    "template <> void cute::start<4>() {}",
])
def test_an_edit_that_extends_the_library_does_without_the_draft(addition):
    assert checks_in(TOP + RUN) == [LINEAR] and drafts()
    assert checks_in(f"{TOP}{addition}\n{RUN}") == []


@pytest.mark.parametrize("rest", [
    'extern "C" ' + RUN,
    RUN + "#include <cstdio>\n",
    RUN + "template void cute::start<1>();\n",
])
def test_a_file_that_cannot_be_hidden_gets_no_draft(rest):
    assert checks_in(TOP + rest) == [LINEAR] and not drafts()


@pytest.mark.parametrize("call", ["void run() { launch<4>(); }", "template <int N> void go() { launch<N>(); }\nvoid run() { go<4>(); }"])
def test_a_launcher_of_the_users_headers_does_not_stay_behind(call):
    write("own.h", "template <int N> void launch() { cute::start<N>(); }\n")
    top = TOP + '#include "own.h"\n'
    assert checks_in(top + call) == [LINEAR]
    assert checks_in(top + call.replace("4", "1")) == []


def test_a_draft_is_renewed_once_the_kernels_stay_the_same():
    checks_in(TOP + RUN)
    first = drafts()
    for edit, rows in enumerate([2, 3, 3, 3]):
        assert drafts() == first
        checks_in(TOP + "\n" * edit + f"void run() {{ cute::start_slowly<{rows}>(); }}\n")
    assert len(drafts()) == 1 and drafts() != first


def test_the_editor_follows_edits_from_a_draft(serve, folder):
    own = f"__global__ void own() {{ if ({GUARD}) alloc(); }}\nvoid run() {{ own<<<1, dim3(32, cute::Rows<4>::value)>>>(); }}\n"
    client, path = serve(*FLAGS), write(folder / "k.cu", TOP + own)
    client.open(path, TOP + own)
    assert len(client.diagnostics(path)) == 1
    for text, count in [(own.replace("<4>", "<1>"), 0), ("\n" + own, 1),
                        ("template <> struct cute::Rows<4> { static constexpr int value = 1; };\n" + own, 0)]:
        client.change(path, TOP + text)
        assert len(client.diagnostics(path)) == count

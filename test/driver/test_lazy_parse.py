"""Late library bodies and precompiled includes give what a plain parse gives."""

import os
from pathlib import Path

import pytest
from support import ALLOC, ARCH, KERNEL, UNANALYZED, launch, lint, marked, write

FLAGS = [*ARCH, "-isystem", "lib"]
# A header counts as heavy by its size.
HEAVY = "#pragma once\n/*" + "padding\n" * 140_000 + "*/\n"
USER = ALLOC + KERNEL + launch("32, lib::rows()")


def images():
    return {entry.name: entry.stat().st_ino for entry in Path("cache").iterdir() if entry.stat().st_size > 10**6}


def lint_every_way(source, status, flags=FLAGS):
    """Plainly, lazily, while an image is built, and from that image."""
    words = ["--coverage", source, *flags]
    plain = lint("--plain-parse", "--no-cache", *words, status=status)
    assert lint("--no-cache", *words, status=status) == plain
    for _ in range(2):
        assert lint("--cache-dir=cache", *words, status=status) == plain
        write(source, Path(source).read_bytes() + b"\n")
    assert len(images()) == 1
    return plain


def test_every_kind_of_body_is_found_when_it_is_needed():
    write("lib/lib.h", HEAVY + """#define TWICE(x) (2 * (x))
namespace lib {
struct Base { int n; explicit Base(int n) : n{n} {} virtual ~Base() {} virtual int size() { return n; } };
struct Box : Base {
  int m;
  Box(int n) : Base(n), m{later()} {}
  static int later();
  friend int operator+(const Box &box, int more) { return box.n + box.m + more; }
};
inline int Box::later() { struct Local { int one() { return 1; } }; return Local().one(); }
template <class T> struct Holder { T t; template <class U> int get(U u) const; };
template <class T> template <class U> int Holder<T>::get(U u) const { return t + u; }
template <int N> int constant() { return N; }
inline int unrolled() {
#pragma unroll
  for (int i = 0; i < 2; ++i) {}
  return constant<0>();
}
inline int unneeded() { return Holder<int>{1}.get(0); }
inline int rows(int more = constant<0>()) { return TWICE(Holder<int>{Box(1) + more}.get(0)) + unrolled(); }
}
#undef TWICE
""")
    plain = lint_every_way(write("k.cu", "#include <lib.h>\n" + USER), status=1)
    assert plain.findings == marked("k.cu") and "32x4x1" in plain.out


def test_a_late_body_sees_no_later_declaration():
    write("lib/lib.h", HEAVY + """inline int global(long) { return 1; }
using Two = char[2];
namespace other { inline int global(int) { return 9; } }
namespace lib {
inline int pick(long) { return 1; }
template <class T> int pick_for(T t) { return lib::pick(t); }
inline int rows() { return pick(0) * pick_for(0) * global(0) * sizeof(Two) * 2; }
inline int pick(int) { return 7; }
using Two = char[3];
}
""")
    plain = lint_every_way(write("k.cu", "#include <lib.h>\nusing namespace other;\n" + USER), status=1)
    assert "32x4x1" in plain.out


def test_a_body_that_fails_late_is_parsed_in_its_place():
    write("lib/lib.h", HEAVY + "const int four = 4;\nnamespace lib { inline int rows() { return four; } struct four; }\n")
    assert "32x4x1" in lint_every_way(write("k.cu", "#include <lib.h>\n" + USER), status=1).out


def test_a_library_can_launch_and_lack_a_keyword():
    write("lib/lib.h", HEAVY + """namespace lib {
template <class F> __global__ void apply(F f) { f(); }
template <class F> void start(F f) { F::Rows rows = 4; apply<<<1, dim3(32, rows)>>>(f); }
}
""")
    write("k.cu", f"#include <lib.h>\n{ALLOC}struct Work {{ using Rows = int; __device__ void operator()() {{\n"
          "if (threadIdx.x / 32 == 0) // guard\n alloc(); } };\nvoid run() { lib::start(Work()); }\n")
    assert lint_every_way("k.cu", status=1).findings == marked("k.cu")


def test_an_error_in_a_needed_library_body_weighs_the_same():
    write("lib/lib.h", HEAVY + "namespace lib { int x; }\nnamespace lib { template <class T> void log(T t) { t.absent(); } }\n")
    write("k.cu", "#include <lib.h>\nvoid tell() { lib::log(1); }\n" + ALLOC + KERNEL + launch("32"))
    assert "1 compile error" in lint_every_way("k.cu", status=0).summary


@pytest.mark.parametrize("flag", ["-I", "-isystem"])
def test_an_explicit_instantiation_of_a_librarys_launcher(flag):
    write("lib/cutlass/lib.h", HEAVY + "namespace cutlass {\n" + ALLOC + "template <int N> " + KERNEL +
          "template <int N> void start() { kernel<N><<<1, dim3(32, N)>>>(); }\n}\n")
    write("k.cu", "#include <cutlass/lib.h>\ntemplate void cutlass::start<4>();\n")
    assert "32x4x1" in lint_every_way("k.cu", status=1, flags=["--system-headers", *ARCH, flag, "lib"]).out


@pytest.mark.parametrize("top", ["\ufeff// é\r\n", "#define ROWS 4\n#ifdef ROWS\n#include <cstdio>\n#endif\n"])
def test_the_users_own_heavy_header(top):
    write("own.cuh", HEAVY + ALLOC + KERNEL + "__global__ void broken() { alloc(1); }\n")
    write("k.cu", top + '#include "own.cuh" // why\n' + launch("32, 4") + launch("32", "broken", "go"))
    plain = lint_every_way("k.cu", status=2, flags=ARCH)
    assert marked("own.cuh")[0] in plain.findings and UNANALYZED in plain.out


def test_an_image_is_shared_and_follows_its_headers():
    header = write("lib/lib.h", HEAVY + "namespace lib { inline int rows() { return 1; } }\n")
    write("light.h", "")
    write("a.cu", "#include <lib.h>\n" + USER)
    write("src/b.cu", '// Other\n#include <lib.h>\n#include "../light.h"\n' + USER)
    lint("--cache-dir=cache", "a.cu", *FLAGS, status=0)
    first = images()
    lint("--cache-dir=cache", "src/b.cu", *FLAGS, status=0)
    assert images() == first

    before = header.stat()
    write(header, header.read_text().replace("return 1", "return 4"))
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert lint("--cache-dir=cache", "a.cu", "src/b.cu", *FLAGS, status=1).findings == marked("a.cu") + marked("src/b.cu")
    write("src/lib.h", "namespace lib { inline int rows() { return 1; } }\n")
    lint("--cache-dir=cache", write("src/b.cu", '#include "lib.h"\n' + USER), *FLAGS, status=0)


def test_a_heavy_header_that_leaves_a_brace_open():
    write("open.h", HEAVY + "namespace lib { inline int rows() { return 4; }\n")
    write("k.cu", '#include "open.h"\n}\n' + USER)
    assert lint("k.cu", *ARCH, status=1).findings == marked("k.cu")


def test_the_editor_learns_what_a_header_needs(serve, folder):
    write("lib/lib.h", "const int four = 4;\nnamespace lib { inline int rows() { return four; } struct four; }\n")
    client, path, text = serve(*FLAGS), folder / "k.cu", "#include <lib.h>\n" + USER
    client.open(path, text)
    for edit in range(1, 3):
        assert "32x4x1" in client.diagnostics(path)[0]["message"]
        client.change(path, text + "\n" * edit)
    assert len(client.diagnostics(path)) == 1

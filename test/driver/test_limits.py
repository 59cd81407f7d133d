"""Code that is made to exhaust the analysis ends with an answer, in 2 GiB."""

import re
import resource

import pytest
from support import ALLOC, ARCH, GUARD, LINEAR, UNANALYZED, launch, lint, write


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def kernel(body, before=""):
    return f"{ALLOC}{before}\n__global__ void kernel() {{\n{body}\n}}\n" + launch("32, 4")


def chain(length, body):
    return "".join(f"__device__ int f{n}(int x) {{ {body.format(f'f{n - 1}')} }}\n" for n in range(1, length + 1))


ALLOCATES = f"__device__ int f0(int x) {{ if ({GUARD}) alloc(); return x; }}\n"


def terms(count):
    return kernel(f"if ((threadIdx.x{' + threadIdx.x * 0' * count}) / 32 == 0) alloc();")


def conditions(count):
    return kernel(f"if ({GUARD}{' && threadIdx.z < 5' * count}) alloc();")


def else_ifs(count):
    return kernel("".join(f"if (blockIdx.x == {n}) return; else " for n in range(count)) + f"if ({GUARD}) alloc();")


def calls(depth, body):
    return kernel(f"f{depth}(0);", ALLOCATES + chain(depth, body))


def loops(depth, rounds):
    return kernel("".join(f"for (long i{n} = 0; i{n} < {rounds}; ++i{n})\n" for n in range(depth))
                  + f"if ({GUARD}) alloc();")


CHAIN, TREE = "return {0}(x);", "return {0}(2 * x) + {0}(2 * x + 1);"
# Each case holds a fault. With it go whether that is found, and the limit that is named, if any.
CASES = {
    "endless recursion": (kernel(
        "down(0);", f"__device__ void down(int n) {{ down(n + 1); if ({GUARD}) alloc(); }}"), False, "call depth"),
    "mutual recursion": (kernel(
        "ping(threadIdx.x);",
        "__device__ void pong(int);\n__device__ void ping(int n) { pong(n); pong(n + 1); }\n"
        f"__device__ void pong(int n) {{ if ({GUARD}) alloc(); ping(n + 1); }}"), True, "call depth"),
    "goto": (kernel(f"int n = 0;\nagain: if ({GUARD}) alloc();\nif (++n < 1000000) goto again;"), True, "a goto"),
    "1,000 terms": (terms(1000), True, None),
    "10,000 terms": (terms(10_000), False, "nesting"),
    "300 conditions": (conditions(300), True, None),
    "10,000 conditions": (conditions(10_000), False, "nesting"),
    "200 else-ifs": (else_ifs(200), True, None),
    "2,000 else-ifs": (else_ifs(2000), False, "nesting"),
    "190 calls deep": (calls(190, CHAIN), True, None),
    "3,000 calls deep": (calls(3000, CHAIN), False, "call depth"),
    "a tree of 2^12 calls": (calls(12, TREE), True, None),
    "a tree of 2^60 calls": (calls(60, TREE), True, "site"),
    "3 huge loops": (loops(3, "1L << 60"), True, None),
    "12 huge loops": (loops(12, "1L << 60"), True, "step"),
    "30 short loops": (loops(30, 4), True, "step"),
    "huge array": (kernel(f"int big[1 << 28] = {{}}; big[threadIdx.x] = 1; if ({GUARD}) alloc();"), True, None),
}


@pytest.mark.parametrize("name", CASES)
def test_limit(name):
    source, is_found, limit = CASES[name]
    ended = lint(write("k.cu", source), *ARCH, status=2 if limit else 1, preexec_fn=cap_memory)
    expected = [LINEAR] * is_found + [UNANALYZED] * bool(limit)
    assert sorted(check for _, _, check in ended.findings) == expected
    assert not limit or re.search(f"kernel 'kernel' was not analysed: (the )?{limit}", ended.out)

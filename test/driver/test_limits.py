"""Code that is made to exhaust the analysis ends with an answer, in 2 GiB."""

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
CASES = {
    "endless recursion": kernel(
        "down(0);", f"__device__ void down(int n) {{ down(n + 1); if ({GUARD}) alloc(); }}"),
    "mutual recursion": kernel(
        "ping(threadIdx.x);",
        "__device__ void pong(int);\n__device__ void ping(int n) { pong(n); pong(n + 1); }\n"
        f"__device__ void pong(int n) {{ if ({GUARD}) alloc(); ping(n + 1); }}"),
    "goto": kernel(f"int n = 0;\nagain: if ({GUARD}) alloc();\nif (++n < 1000000) goto again;"),
    "10,000 terms": kernel(f"if ((threadIdx.x{' + threadIdx.x * 0' * 10_000}) / 32 == 0) alloc();"),
    "10,000 conditions": kernel(f"if ({GUARD}{' && threadIdx.z < 5' * 10_000}) alloc();"),
    "2,000 else-ifs": kernel(
        "".join(f"if (blockIdx.x == {n}) return; else " for n in range(2000)) + f"if ({GUARD}) alloc();"),
    "deep calls": kernel("f3000(0);", ALLOCATES + chain(3000, "return {0}(x);")),
    "exponential calls": kernel("f60(0);", ALLOCATES + chain(60, "return {0}(2 * x) + {0}(2 * x + 1);")),
    "huge loops": kernel(
        "for (long i = 0; i < 1L << 60; ++i)\n" * 12 + f"if ({GUARD}) alloc();"),
    "nested short loops": kernel(
        "".join(f"for (int i{n} = 0; i{n} < 4; ++i{n})\n" for n in range(30)) + f"if ({GUARD}) alloc();"),
    "huge array": kernel(f"int big[1 << 28] = {{}}; big[threadIdx.x] = 1; if ({GUARD}) alloc();"),
}


@pytest.mark.parametrize("name", CASES)
def test_limit(name):
    """Each case holds a fault: the analysis finds it, or says where it gave up."""
    ended = lint(write("k.cu", CASES[name]), *ARCH, status=(1, 2), preexec_fn=cap_memory)
    assert {check for _, _, check in ended.findings} & {LINEAR, UNANALYZED}
    assert "this file is not analysed" not in ended.out

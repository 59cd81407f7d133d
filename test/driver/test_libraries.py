"""CUTLASS, CuTe and libcu++, followed from their own launchers to the instruction."""

import os
from pathlib import Path

import pytest
from support import lint, marked, write

INPUTS = Path(__file__).parent / "inputs"
CUTLASS = os.environ["CUTLASS_INCLUDE"]


@pytest.mark.parametrize(
    "name, flags, operations",
    [
        ("libcudacxx_barrier.cu", ["-arch=sm_90a"], ["mbarrier.init"]),
        ("cute_blackwell.cu", ["-arch=sm_100a", "-I", CUTLASS], ["tcgen05.alloc", "tcgen05.dealloc"]),
        ("cutlass_hopper.cu", ["-arch=sm_90a", "-isystem", CUTLASS], ["mbarrier.init"]),
    ],
)
def test_library(name, flags, operations):
    """Each input launches its kernel with a flat block, which is right, and with rows."""
    write(name, (INPUTS / name).read_text())
    ended = lint(name, "--coverage", "--", "--expt-relaxed-constexpr", *flags, status=1)
    assert ended.findings == marked(name)
    for operation in operations:
        assert ended.sites(operation, block="128x1x1") == {"proved"}
        assert ended.sites(operation, block="32x4x1") == {"faulty"}
    assert "ignored" not in ended.summary


def test_gemm():
    ended = lint(INPUTS / "cutlass_gemm.cu", "--config={}", "--coverage", "--", "-arch=sm_100a",
                 "--expt-relaxed-constexpr", "-I", CUTLASS, status=0)
    for operation in ("tcgen05.alloc", "mbarrier.init"):
        assert ended.sites(operation, block="256x1x1") == {"proved"}
    assert "ignored" not in ended.summary

"""A file of accepted findings."""

from pathlib import Path

import pytest
from support import ALLOC, ARCH, FAULTY, KERNEL, UNANALYZED, launch, lint, marked, write


@pytest.fixture
def accepted():
    assert lint(write("k.cu", FAULTY), "--write-baseline=accepted.txt", *ARCH, status=0).out == ""
    return Path("accepted.txt")


def test_accepted_finding_may_move(accepted):
    write("k.cu", "// new\n\n" + FAULTY.replace("  if (", "\tif ("))
    write(accepted, "\ufeff" + accepted.read_text().replace("\n", "\r\n"))
    assert "left out 1 finding of the 1" in lint("k.cu", f"--baseline={accepted}", *ARCH, status=0).err


def test_second_finding_on_an_equal_line_is_new(accepted):
    write("k.cu", FAULTY + KERNEL.replace("kernel", "other") + launch("32, 4", "other", "start"))
    assert lint("k.cu", f"--baseline={accepted}", *ARCH, status=1).findings == marked("k.cu")[1:]


def test_fingerprints_are_those_of_sarif(accepted):
    fingerprint = accepted.read_text().splitlines()[1].split()[0]
    assert f'"cudaWarp/v1": "{fingerprint}"' in lint("k.cu", "--format=sarif", *ARCH, status=1).out


def test_strict_with_a_baseline():
    write("k.cu", ALLOC + "template <int> " + KERNEL)
    lint("k.cu", "--strict", "--write-baseline=accepted.txt", *ARCH, status=0)
    assert "1 not judged" in lint("k.cu", "--strict", "--baseline=accepted.txt", *ARCH, status=0).summary


def test_failed_unit_is_never_accepted():
    write("k.cu", "#pragma clang __debug crash\n")
    assert lint("k.cu", "--write-baseline=accepted.txt", *ARCH, status=2).findings == [("k.cu", 1, UNANALYZED)]


def test_other_files_are_neither_read_nor_replaced():
    write("k.cu", FAULTY)
    assert "--write-baseline makes one" in lint("k.cu", "--baseline=absent.txt", *ARCH, status=2).err
    for option in ("--baseline", "--write-baseline"):
        assert "is not a baseline: line 1" in lint("k.cu", f"{option}=k.cu", *ARCH, status=2).err
    assert Path("k.cu").read_text() == FAULTY

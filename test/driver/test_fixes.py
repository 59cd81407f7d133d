"""--fix, and the files that it is given."""

import os
import resource
import subprocess
from pathlib import Path

import pytest
from support import ALLOC, ARCH, FAULTY, KERNEL, ROOT, compile_with_nvcc, database, launch, lint, marked, write

HELPERS = f"-I{ROOT / 'include'}"


@pytest.mark.parametrize("flags", [[], [HELPERS]], ids=["written out", "with the helpers"])
def test_shared_header_is_edited_once(flags):
    header = write("k.cuh", f"#pragma once\n{ALLOC}static {KERNEL}")
    os.symlink(".", "alias")
    units = [write(f"{name}.cu", f'#include "{path}"\n' + launch("32, 4"))
             for name, path in [("a", "k.cuh"), ("b", "./k.cuh"), ("c", "alias/k.cuh")]]
    ended = lint(*units, "--fix", *ARCH, *flags, status=1)
    assert "applied 1 fix to 1 file" in ended.err
    assert header.read_text().count("#include <cuda_warp/linear.cuh>") == len(flags)
    assert "0 faulty, 0 undecided" in lint(*units, *ARCH, *flags, status=0).summary
    compile_with_nvcc("a.cu", *flags)


def test_header_fix_suits_every_unit():
    """One unit cannot include the helpers, and another has a different block."""
    write("k.cuh", f"{ALLOC}static {KERNEL}")
    for name, shape in [("a", "32, 4"), ("b", "32, 2, 2")]:
        write(f"{name}.cu", '#include "k.cuh"\n' + launch(shape))
    database([("a.cu", f"nvcc -arch=sm_100a {HELPERS}"), "b.cu"])
    lint("-p", "build", "--fix", status=1)
    assert "0 faulty, 0 undecided" in lint("-p", "build", status=0).summary


# Right with a barrier for each row, and wrong with one for the block.
PER_ROW = """#pragma once
template <bool PerRow> __global__ void kernel() {
  __shared__ unsigned long long barriers[4];
  if (threadIdx.x == 0) // guard
    asm volatile("mbarrier.init.b64 [%0], 1;" ::"l"(barriers + PerRow * threadIdx.y));
}
"""


@pytest.mark.parametrize("chosen", [[], ["a.cu"]], ids=["both units", "the faulty unit alone"])
def test_fix_that_harms_another_unit_is_withheld(chosen):
    header = write("k.cuh", PER_ROW)
    write("own.cuh", f"{ALLOC}static {KERNEL.replace('kernel', 'own')}")
    write("a.cu", '#include "k.cuh"\n#include "own.cuh"\n' + launch("32, 4", "kernel<false>")
          + launch("32, 4", "own", "more"))
    write("b.cu", '#include "k.cuh"\n#include "own.cuh"\n' + launch("32, 4", "kernel<true>"))
    database(["a.cu", "b.cu"])
    assert "applied 1 fix to 1 file; withheld 1" in lint("-p", "build", "--fix-notes", *chosen, status=1).err
    assert header.read_text() == PER_ROW
    assert lint("-p", "build", status=1).findings == marked("k.cuh")
    assert "artifactChanges" not in lint("-p", "build", "--format=sarif", *chosen, status=1).out

    database(["a.cu"])
    assert "applied 1 fix" in lint("-p", "build", "--fix-notes", status=1).err


def test_fix_adds_no_include_that_a_bystander_lacks():
    header = write("k.cuh", f"{ALLOC}static {KERNEL}")
    write("a.cu", '#include "k.cuh"\n' + launch("32, 4"))
    write("b.cu", '#include "k.cuh"\n' + launch("128"))
    database([("a.cu", f"nvcc -arch=sm_100a {HELPERS}"), "b.cu"])
    assert "applied 1 fix" in lint("-p", "build", "--fix", "a.cu", status=1).err
    assert "#include" not in header.read_text()
    compile_with_nvcc("b.cu")
    assert "2 proved, 0 faulty, 0 undecided" in lint("-p", "build", status=0).summary


def test_many_faults_of_one_kernel_are_all_fixed():
    body = "".join(f"  if (threadIdx.x / 32 == 0 && blockIdx.x == {n}) alloc();\n" for n in range(40))
    write("k.cu", f"{ALLOC}__global__ void kernel() {{\n{body}}}\n" + launch("32, 4"))
    assert "applied 40 fixes" in lint("k.cu", "--fix", *ARCH, status=1).err
    compile_with_nvcc("k.cu")
    assert "40 proved, 0 faulty, 0 undecided" in lint("k.cu", *ARCH, status=0).summary


SAVED_AS = {
    "crlf": ("k.cu", lambda text: text.replace("\n", "\r\n")),
    "bom": ("k.cu", lambda text: "\ufeff" + text),
    "odd path": ("my données/kérnel 1.cu", lambda text: text),
    "no last newline": ("k.cu", str.rstrip),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(form):
    name, save = SAVED_AS[form]
    clean, saved = write("clean.cu", FAULTY), write(name, save(FAULTY))
    lint(clean, "--fix", *ARCH, HELPERS, status=1)
    assert lint(saved, "--fix", *ARCH, HELPERS, status=1).findings == [
        (name, line, check) for _, line, check in marked(write("before.cu", FAULTY))]
    assert clean.read_text() != FAULTY
    assert saved.read_bytes().decode() == save(clean.read_text())


def test_link_and_permissions_are_kept():
    real = write("real/k.cu", FAULTY)
    real.chmod(0o640)
    os.symlink(real, "k.cu")
    lint("k.cu", "--fix", *ARCH, status=1)
    assert Path("k.cu").is_symlink() and real.read_text() != FAULTY
    assert real.stat().st_mode & 0o777 == 0o640


def test_fix_that_is_cut_off_leaves_the_file_whole():
    source = write("src/k.cu", FAULTY)
    lint(source, *ARCH, status=1)
    # The kernel ends the process with SIGXFSZ, halfway through the new text.
    half = len(FAULTY) // 2
    subprocess.run(["cuda-warp-lint", source, "--fix", *ARCH], capture_output=True, check=False,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (half, half)))
    assert source.read_text() == FAULTY
    assert os.listdir("src") == ["k.cu"]


def test_file_that_changed_meanwhile_is_left_alone():
    source = write("a.cu", FAULTY)
    os.mkfifo("pause.h")
    write("b.cu", '#include "pause.h"\n')
    with subprocess.Popen(["cuda-warp-lint", "-j1", "a.cu", "b.cu", "--fix", *ARCH],
                          stderr=subprocess.PIPE, text=True) as linter:
        # The pipe opens when the second unit reads it, so the first is done.
        with open("pause.h", "w"):
            write(source, "// edited\n" + FAULTY)
        assert "changed while it was analysed" in linter.stderr.read()
    assert linter.returncode == 2
    assert source.read_text() == "// edited\n" + FAULTY

"""Installs what './dev package' built, each in a place of its own. './dev test-packages' runs these."""

import os
import shlex
import shutil
from pathlib import Path

from support import ARCH, BUILD, CORRECT, FAULTY, GUARD, ROOT, run, write

PACKAGES = BUILD / "packages"
CUDA = Path(os.environ["CUDA_HOME"]).resolve()
FINDING = f"'{GUARD}' selects 4 warps"
HEADERS = "#include <cuda/barrier>\n#include <cuda_fp16.h>\n#include <iostream>\n"


def newest(pattern):
    return max(PACKAGES.glob(pattern), key=os.path.getmtime)


def unpack(prefix):
    prefix.mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", newest("*.tar.xz"), "--directory", prefix)
    return prefix


def copy_toolkit(to):
    for part in ("include", "nvvm/libdevice"):
        shutil.copytree(CUDA / part, to / part)
    (to / "bin").mkdir()


def check_with_plugin(prefix, clang_tidy):
    program = prefix / "bin/cuda-warp-lint"
    plugin = run(program, "--print-plugin-path").out.rstrip("\n")
    assert plugin == str(prefix / "lib/libCudaWarpTidy.so")
    run(program, "--emit-compile-commands=clang", write("k.cu", HEADERS + FAULTY), *ARCH)
    assert FINDING in run(clang_tidy, "--load", plugin, "-checks=-*,cuda-warp-*", "-p=clang", "k.cu").out


def test_the_archive_is_small():
    assert newest("*.tar.xz").stat().st_size <= 60 << 20


def test_the_archive_in_a_bare_root(folder):
    """The only libraries are those of glibc 2.28, the user is not root, and the program cannot be written to."""
    (glibc,) = (ROOT / ".deps/toolchain").glob("*/sysroot/lib64/libc-2.28.so")
    copy_toolkit(folder / "cuda")
    mounts = {glibc.parent: "/lib64", "/usr/include": "/usr/include", "/usr/lib/gcc": "/usr/lib/gcc",
              folder / "cuda": "/usr/local/cuda", unpack(folder / "linter"): "/my linter"}
    bare = ["bwrap", "--unshare-all", "--uid", "1000", "--clearenv", "--setenv", "HOME", "/home", "--proc", "/proc",
            "--dev", "/dev", "--bind", write("home/k.cu", HEADERS + FAULTY).parent, "/home", "--chdir", "/home",
            *(word for pair in mounts.items() for word in ("--ro-bind", *pair)), "/my linter/bin/cuda-warp-lint"]
    assert FINDING in run(*bare, "--fix", "k.cu", *ARCH, "-I/my linter/include", status=1).out
    assert "cuda_warp::warp_id()" in Path("home/k.cu").read_text()
    assert "1 proved" in run(*bare, "k.cu", *ARCH, "-I/my linter/include").summary


def test_the_archives_plugin_loads_into_debians_clang_tidy(folder):
    check_with_plugin(unpack(folder / "linter"), "clang-tidy-22")


def test_the_archive_as_the_action_and_the_hook_run_it():
    script = [ROOT / "scripts/from-archive.sh", f"--archive={newest('*.tar.xz')}"]
    assert FINDING in run(*script, write("k.cu", FAULTY), *ARCH, status=1).out
    run(*script, write("k.cu", CORRECT), *ARCH)


def test_the_conda_package(tmp_path, monkeypatch):
    # A shared cache would serve an earlier build of the same version.
    monkeypatch.setenv("CONDA_PKGS_DIRS", str(tmp_path / "packages"))
    prefix = tmp_path / "environment"
    run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels",
        "-c", (PACKAGES / "conda").as_uri(), "-c", "conda-forge", "cuda-warp-lint")
    assert FINDING in run(prefix / "bin/cuda-warp-lint", write("k.cu", HEADERS + FAULTY), *ARCH, status=1).out
    check_with_plugin(prefix, prefix / "bin/clang-tidy")


def test_the_debian_package(tmp_path):
    """Apt installs it, with only what it depends on, in a new Debian that is then thrown away."""
    work = tmp_path / "work"
    copy_toolkit(work / "cuda")
    write(work / "k.cu", HEADERS + FAULTY)
    write(work / "check.sh", f"""set -ex
cd /mnt
export CUDA_HOME=/mnt/cuda XDG_CACHE_HOME=/tmp PATH=/usr/sbin:/usr/bin
cuda-warp-lint k.cu {shlex.join(ARCH)} || test $? = 1
cuda-warp-lint --emit-compile-commands=clang k.cu {shlex.join(ARCH)}
clang-tidy-22 --load "$(cuda-warp-lint --print-plugin-path)" '-checks=-*,cuda-warp-*' -p clang k.cu
dpkg --purge cuda-warp-lint
test ! -e /usr/bin/cuda-warp-lint
""")
    sources = run("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) $(COMPONENT)",
                  "Origin: Debian", "Created-By: Packages").out
    ended = run("mmdebstrap", "--mode=unshare", "--variant=essential", "--format=null", "--logfile=/dev/stdout",
                f"--include={shutil.copy(newest('*.deb'), work)}",
                "--hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount",
                f"--customize-hook=sync-in {work} /mnt", '--customize-hook=chroot "$1" sh /mnt/check.sh',
                "", "/dev/null", "-", input=sources)
    assert ended.out.count(FINDING) == 2

"""Installs outside the checkout, and uses the result from a project built with nvcc."""

import os
import shutil

import pytest
from support import ARCH, BUILD, FAULTY, GUARD, ROOT, commit_all, git, run, write

FINDING = f"'{GUARD}' selects 4 warps"
HEADER = "#include <cuda_warp/linear.cuh>\n"


def configure(folder, cmake_text, *options):
    write(folder / "CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(User CUDA)\n" + cmake_text)
    run("cmake", "-S", folder, "-B", folder / "build", "-DCMAKE_CUDA_ARCHITECTURES=OFF",
        "-DCMAKE_CUDA_FLAGS=-gencode=arch=compute_100a,code=sm_100a", *options)


@pytest.fixture
def no_linter_on_path(monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"].replace(f"{BUILD}/bin:", ""))


def test_an_installation_can_be_moved(folder, no_linter_on_path):
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    prefix = (folder / "first").rename(folder / "moved prefix")
    for path in prefix.rglob("*.cmake"):
        assert str(ROOT) not in path.read_text() and "first" not in path.read_text()
    source = write(folder / "user/src/k.cu", HEADER + FAULTY)
    write(folder / "user/src/late.cpp", FAULTY.replace("kernel", "late").replace("run", "go"))
    write(folder / "user/other.cu", FAULTY)
    write(folder / "user/src/CMakeLists.txt", """
add_library(kernels k.cu)
target_link_libraries(kernels PRIVATE cuda_warp::headers)
cuda_warp_add_lint(kernels ARGS --fix)
target_sources(kernels PRIVATE late.cpp)
set_source_files_properties(late.cpp PROPERTIES LANGUAGE CUDA)
""")
    configure(folder / "user", """
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
find_package(CudaWarp 0.1 REQUIRED)
add_subdirectory(src)
add_library(other other.cu)
""", f"-DCMAKE_PREFIX_PATH={prefix}", "-GUnix Makefiles")

    build = ["cmake", "--build", folder / "user/build", "--target"]
    printed = run(*build, "kernels-lint", status=2).out
    assert printed.count(FINDING) == 2 and "other.cu" not in printed
    assert "cuda_warp::warp_id()" in source.read_text()
    run(*build, "kernels-lint", "kernels")


def test_the_debian_package(folder, no_linter_on_path):
    run(ROOT / "scripts/package.sh", BUILD, folder, "deb")
    (package,) = folder.glob("cuda-warp-lint_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").out
    assert {"libllvm22", "libclang-cpp22", "libclang-common-22-dev", "clang-tidy-22"} <= {
        entry.split()[0] for entry in depends.split(",")}
    assert "Inst cuda-warp-lint" in run("apt-get", "install", "--simulate", package).out

    run("dpkg-deb", "--extract", package, folder / "root")
    prefix = folder / "root/usr"
    source = write(folder / "user/k.cu", FAULTY)
    configure(folder / "user", """
find_package(CudaWarp REQUIRED)
add_library(kernels k.cu)
cuda_warp_add_lint(kernels ALL)
""", f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja")
    assert FINDING in run("cmake", "--build", folder / "user/build", status=1).out

    program = prefix / "bin/cuda-warp-lint"
    (folder / "link").symlink_to(program)
    plugin = run(folder / "link", "--print-plugin-path").out.rstrip("\n")
    assert plugin == str(prefix / "lib/libCudaWarpTidy.so")
    run(program, "--emit-compile-commands=clang", source, *ARCH)
    assert FINDING in run("clang-tidy-22", "--load", plugin, "-checks=-*,cuda-warp-*", "-p=clang", source).out
    os.remove(plugin)
    assert plugin in run(program, "--print-plugin-path", status=2).err


def test_the_headers_come_from_git_without_llvm(folder):
    origin = folder.parent / "origin"
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).out.split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    commit_all(cwd=origin)
    source = write(folder / "k.cu", HEADER + FAULTY.replace(GUARD, "cuda_warp::warp_id() == 0"))
    configure(folder, f"""
include(FetchContent)
FetchContent_Declare(CudaWarp GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
FetchContent_MakeAvailable(CudaWarp)
add_library(kernels k.cu)
target_link_libraries(kernels PRIVATE cuda_warp::headers)
cuda_warp_add_lint(kernels ALL)
""", "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON", "-GNinja")
    run("cmake", "--build", folder / "build")
    write(source, FAULTY)
    assert FINDING in run("cmake", "--build", folder / "build", "--target", "kernels-lint", status=1).out
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    assert not (folder / "prefix").exists()


def test_the_headers_install_alone(folder):
    run("cmake", "-S", ROOT, "-B", "build", "-DCUDA_WARP_BUILD_LINTER=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON")
    run("cmake", "--install", "build", "--prefix", folder / "prefix")
    write(folder / "user/CMakeLists.txt", """
cmake_minimum_required(VERSION 3.22)
project(User NONE)
find_package(CudaWarp REQUIRED)
get_target_property(folders cuda_warp::headers INTERFACE_INCLUDE_DIRECTORIES)
file(SIZE ${folders}/cuda_warp/linear.cuh size)
cuda_warp_add_lint(absent)
""")
    result = run("cmake", "-S", "user", "-B", "user/build", f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}", status=1)
    assert result.err.count("CMake Error") == 1 and "'absent' is not a target" in result.err

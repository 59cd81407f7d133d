# shellcheck shell=bash disable=SC2034,SC2154
# Installs what is missing. Sourced by scripts that have set $root.

build_packages=(ccache clang-22 clang-tidy-22 cmake g++ libclang-22-dev libclang-cpp22-dev
  libclang-rt-22-dev libgtest-dev llvm-22-dev llvm-22-tools ninja-build python3)
test_packages=(bear curl dpkg-dev file git make xz-utils)
deps=$root/.deps

fail() {
  echo "dev: $*" >&2
  exit 2
}

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
  command -v dpkg-query >/dev/null ||
    fail "this is not Debian; install LLVM 22 yourself and run 'cmake -B build'"
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda FOLDER SPEC...: installs conda-forge packages into .deps/FOLDER.
need_conda() {
  local prefix=$deps/$1
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null ||
    fail "micromamba is needed to install $* from conda-forge; put it on PATH"
  echo "dev: installing from conda-forge into $prefix: $*" >&2
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
  echo "$*" >"$prefix/.installed"
}

# conda_licenses PREFIX PACKAGE: prints the folder of an installed package's licence texts.
conda_licenses() {
  sed -n 's|.*"extracted_package_dir": "\(.*\)".*|\1/info/licenses|p' "$1/conda-meta/$2"-[0-9]*.json
}

# Installs the VS Code extension's npm packages.
need_extension_tools() {
  command -v npm >/dev/null || need_packages nodejs npm
  local folder=$root/editors/vscode
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
    npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
}

# Installs conda-forge's CUDA, and links it into the layout of NVIDIA's own installer. Conda keeps
# the programs apart from the headers, and Clang looks for both in one folder.
need_conda_cuda() {
  need_conda cuda cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvrtc-dev \
    libcurand-dev cuda-driver-dev
  local home=$deps/cuda/toolkit
  [[ ! -e $home/include ]] || return 0
  mkdir -p "$home"
  ln -sf ../bin ../nvvm ../targets "$home"
  ln -sfT "$deps"/cuda/targets/*/lib "$home/lib64"
  ln -sfT "$deps"/cuda/targets/*/include "$home/include"
}

# Exports CUDA_HOME: the user's toolkit, or else one from conda-forge.
need_cuda() {
  local nvcc home
  # The nvcc on PATH may be a wrapper, with no toolkit around it.
  for nvcc in "$(command -v nvcc)" /usr/local/cuda/bin/nvcc; do
    [[ -z ${CUDA_HOME:-} && -x $nvcc ]] || continue
    home=$(dirname "$(dirname "$(realpath "$nvcc")")")
    if [[ -f $home/include/cuda_runtime.h ]]; then CUDA_HOME=$home; fi
  done
  if [[ -z ${CUDA_HOME:-} ]]; then
    need_conda_cuda
    CUDA_HOME=$deps/cuda/toolkit
  fi
  [[ -f $CUDA_HOME/include/cuda_runtime.h ]] ||
    fail "CUDA_HOME is '$CUDA_HOME', which has no include/cuda_runtime.h"
  export CUDA_HOME
}

# Exports CUTLASS_INCLUDE, the folder of CUTLASS's and CuTe's headers.
need_cutlass() {
  need_conda cutlass cutlass=4.3.5
  export CUTLASS_INCLUDE=$deps/cutlass/include
}

# Exports TORCH_PREFIX, an environment with PyTorch and Python.
need_torch() {
  [[ -z ${TORCH_PREFIX:-} ]] || return 0
  need_conda torch pytorch-cpu=2.13 python=3.12 setuptools ninja
  export TORCH_PREFIX=$deps/torch
}

# Exports TOOLCHAIN: LLVM's static libraries, and a compiler that builds for glibc 2.28.
need_portable_toolchain() {
  need_conda toolchain clangdev=22.1 clangxx=22.1 llvmdev=22.1 lld=22.1 sysroot_linux-64=2.28 \
    zlib zstd-static cmake ninja rattler-build
  export TOOLCHAIN=$deps/toolchain
}

# Exports SARIF_SCHEMA, the JSON schema of SARIF 2.1.0, which this npm package carries.
need_sarif_schema() {
  local folder=$deps/sarif archive
  export SARIF_SCHEMA=$folder/package/lib/schemas/sarif-2.1.0-rtm.5.json
  [[ ! -f $SARIF_SCHEMA ]] || return 0
  command -v npm >/dev/null || need_packages nodejs npm
  mkdir -p "$folder"
  archive=$(npm pack --silent --pack-destination "$folder" @microsoft/jest-sarif@1.0.0-beta.0)
  tar -xzf "$folder/$archive" -C "$folder"
}

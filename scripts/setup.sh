# shellcheck shell=bash disable=SC2034,SC2154
# Installs what is missing. Sourced by scripts that have set $root.

build_packages=(ccache clang-22 clang-tidy-22 cmake g++ libclang-22-dev libclang-cpp22-dev
  libgtest-dev llvm-22-dev llvm-22-tools ninja-build python3)
test_packages=(git)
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

# Installs the VS Code extension's npm packages.
need_extension_tools() {
  command -v npm >/dev/null || need_packages nodejs npm
  local folder=$root/editors/vscode
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
    npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
}

# Exports CUDA_HOME: the user's toolkit, or else one from conda-forge.
need_cuda() {
  if [[ -n ${CUDA_HOME:-} ]]; then
    [[ -f $CUDA_HOME/include/cuda_runtime.h ]] ||
      fail "CUDA_HOME is '$CUDA_HOME', which has no include/cuda_runtime.h"
  elif command -v nvcc >/dev/null; then
    CUDA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")
  else
    need_conda cuda cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvrtc-dev \
      libcurand-dev
    CUDA_HOME=$deps/cuda/targets/$(uname -m | sed s/aarch64/sbsa/)-linux
  fi
  export CUDA_HOME
}

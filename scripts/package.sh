#!/usr/bin/env bash
# Builds packages. The .deb holds the build of BUILD_DIR; the archive and the conda package hold a
# portable build, which is made below it.
# usage: package.sh BUILD_DIR OUTPUT_DIR [archive] [conda] [deb] [vsix]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

build=$1
mkdir -p "$2"
output=$(realpath "$2")
shift 2
(($#)) || set -- deb vsix

version=$(sed -n 's/^project(CudaWarp VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
name=cuda-warp-lint-$version-linux-$(uname -m)
portable=$(realpath -m "$build/portable")

# Installs a build that needs nothing but glibc 2.28 into $portable/$name.
stage_portable() {
  need_portable_toolchain
  local cmake=$TOOLCHAIN/bin/cmake library
  # Conda's configuration file would leave a search path of this machine in the program.
  local flags
  flags="--no-default-config --sysroot='$TOOLCHAIN/$(uname -m)-conda-linux-gnu/sysroot'"
  PATH=$TOOLCHAIN/bin:$PATH CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags \
    LDFLAGS="-L'$TOOLCHAIN/lib'" "$cmake" -S "$root" -B "$portable" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$TOOLCHAIN" -DCMAKE_SKIP_RPATH=ON -DCMAKE_CXX_SCAN_FOR_MODULES=OFF \
    -DCUDA_WARP_PORTABLE=ON -DCUDA_WARP_BUILD_TESTS=OFF >&2
  "$cmake" --build "$portable" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
  rm -rf "${portable:?}/$name"
  "$cmake" --install "$portable" --prefix "$portable/$name" --strip >/dev/null
  # Conda links omp.h to another package's.
  find "$portable/$name" -xtype l -delete
  for library in llvmdev zlib zstd-static; do
    cp -r "$(conda_licenses "$TOOLCHAIN" "$library")" \
      "$portable/$name/share/doc/cuda-warp-lint/copyright-$library"
  done
}

for kind; do
  case $kind in
  archive)
    stage_portable
    tar --create --xz --file="$output/$name.tar.xz" --directory="$portable" \
      --sort=name --owner=0 --group=0 "$name"
    ;;
  conda)
    stage_portable
    # The channel's index would keep the entry of an earlier build of this version.
    rm -rf "${output:?}/conda"
    STAGE=$portable/$name VERSION=$version "$TOOLCHAIN/bin/rattler-build" build --test=skip \
      --recipe="$root/scripts/conda-recipe.yaml" --output-dir="$output/conda" --no-include-recipe \
      --package-format=conda:9 --quiet
    rm -rf "$output"/conda/{bld,src_cache}
    ;;
  deb)
    need_packages dpkg-dev file
    cpack --config "$build/CPackConfig.cmake" -B "$output"
    rm -r "$output/_CPack_Packages"
    ;;
  vsix)
    need_extension_tools
    npm --prefix "$root/editors/vscode" run --silent package -- --out "$output"
    ;;
  *)
    fail "'$kind' is not a kind of package; choose archive, conda, deb or vsix"
    ;;
  esac
done

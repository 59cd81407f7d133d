#!/usr/bin/env bash
# Packs the built linter as a .deb and the VS Code extension as a .vsix.
# usage: package.sh BUILD_DIR OUTPUT_DIR [deb] [vsix]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

build=$1
mkdir -p "$2"
output=$(realpath "$2")
shift 2
(($#)) || set -- deb vsix

for kind; do
  case $kind in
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
    fail "'$kind' is not a kind of package; choose deb or vsix"
    ;;
  esac
done

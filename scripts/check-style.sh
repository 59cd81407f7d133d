#!/usr/bin/env bash
# Checks the project's own code, or only the given files: format, then lint.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"
# shellcheck source=scripts/setup.sh
source scripts/setup.sh
need_packages clang-format-22 git shellcheck
need_conda python-lint ruff=0.16 mypy=2.3

only=("$@")
# Prints the files whose path matches the regular expression $1.
files() {
  git ls-files --cached --others --exclude-standard -- "${only[@]}" | grep -E "$1" || true
}
tidy=(clang-tidy-22 --quiet --load=build/lib/libown-code-only.so)
each() { xargs --no-run-if-empty --delimiter='\n' "$@"; }

# The linter's inputs are faulty on purpose, and their layout is part of the test.
files '\.(h|cpp|cuh|cu)$' | { grep -Ev '^test/(lit|driver/inputs)/' || true; } |
  each clang-format-22 --dry-run --Werror
files '^(dev|\.ci/run|.*\.sh)$' | each shellcheck --external-sources
files '\.py$' | each "$deps/python-lint/bin/ruff" check --quiet
files '\.py$' | { grep -v '^test/' || true; } | each "$deps/python-lint/bin/mypy" --strict
files '\.cpp$' | { grep -v '^test/lit/' || true; } |
  each -n 1 -P "$(nproc)" "${tidy[@]}" -p build
# The device library and the CUDA that tests it; misuse.cu does not compile, on purpose.
need_cuda
files '^(include|test/gpu|test/headers|test/differential)/.*\.cuh?$' | { grep -v misuse || true; } |
  each -I '{}' -P "$(nproc)" "${tidy[@]}" '{}' -- -x cuda -std=c++17 -Iinclude -Wall -Wextra \
    --cuda-gpu-arch=sm_100a --cuda-path="$CUDA_HOME" -isystem "$CUDA_HOME/include/cccl" \
    -Wno-unknown-cuda-version
echo "style: clean"

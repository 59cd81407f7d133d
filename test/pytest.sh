#!/usr/bin/env bash
# Installs what the tests in test/driver and test/integration need, and passes its arguments to pytest.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
need_packages "${test_packages[@]}"
need_conda tests actionlint=1.7 jsonschema=4 nvim=0.12 pre-commit=4 pytest=9 pytest-xdist=3
need_cuda
for version in 12.4 12.9; do
  need_conda "cuda-$version" "cuda-version=$version" cuda-{cudart-dev,crt-dev,cccl}_linux-64
done
need_cutlass
need_sarif_schema

export CUDA_WARP_BUILD=${CUDA_WARP_BUILD:-$root/build}
PATH=$CUDA_WARP_BUILD/bin:$CUDA_HOME/bin:$PATH:$deps/tests/bin exec "$deps/tests/bin/pytest" "$@"

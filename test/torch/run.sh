#!/usr/bin/env bash
# Runs the tests that need PyTorch. It takes 2 GB, so they are apart from the others.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
if [[ -z ${TORCH_PREFIX:-} ]]; then
  need_conda torch pytorch-cpu=2.13 python=3.12 setuptools ninja
  export TORCH_PREFIX=$deps/torch
fi
exec "$root/test/pytest.sh" "$root/test/torch" "$@"

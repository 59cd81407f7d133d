#!/usr/bin/env bash
# Fuzzes each parser, then lints damaged copies of the test inputs.
# usage: run.sh BUILD_DIR [RUNS_PER_PARSER [COPIES [SEED]]]
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1 runs=${2:-50000} copies=${3:-60} seed=${4:-1}

# LLVM's inline allocators poison memory that its uninstrumented library reuses.
export ASAN_OPTIONS=allow_user_poisoning=0
for name in nvcc options ptx; do
  work=$build/fuzz/$name
  rm -rf "$work"
  mkdir -p "$work/corpus"
  "$build/bin/fuzz-$name" -runs="$runs" -seed="$seed" -max_len=512 -timeout=10 -rss_limit_mb=2048 \
    -artifact_prefix="$work/" "$work/corpus" "$here/seeds/$name" >"$work/log" 2>&1 || {
    tail -n 100 "$work/log"
    exit 1
  }
  echo "$name: $runs inputs, no failure"
done
python3 "$here/mutate.py" "$build/bin/cuda-warp-lint" "$build/fuzz/copies" \
  --count="$copies" --seed="$seed"

#!/usr/bin/env bash
# Builds the programs in test/gpu and the GEMM examples, and runs them on this machine's GPU.
# Needs nvcc, and no LLVM.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

readonly skipped_status=77
# NAME-ndebug is NAME without assertions. With them, ptxas lets no two wgmma overlap.
programs=(census mbarrier groups reduce x_only_control tmem_sm100 pipeline_sm90 timeout_sm90
  gemm_sm90 gemm_sm90-ndebug gemm_sm100)
case $* in
'') ;;
--benchmark) programs=(reduce_benchmark gemm_sm90_benchmark) ;;
*) fail "usage: ./dev gpu-test [--benchmark]" ;;
esac

need_cuda
out=$root/build/gpu
mkdir -p "$out"

compile() {
  # The listed architectures run as built; a later GPU compiles the embedded PTX.
  local flags=(-gencode 'arch=compute_80,code=sm_80' -gencode 'arch=compute_90,code=[sm_90,compute_90]')
  local source=$root/test/gpu/${1%-ndebug}.cu
  [[ -f $source ]] || source=$root/examples/${1%-ndebug}.cu
  [[ $1 != *_sm90* ]] || flags=(-gencode 'arch=compute_90a,code=sm_90a')
  [[ $1 != *_sm100 ]] || flags=(-gencode 'arch=compute_100a,code=sm_100a')
  [[ $1 != *_benchmark && $1 != *-ndebug ]] || flags+=(-DNDEBUG)
  [[ $1 != gemm_* ]] || flags+=(-L"$CUDA_HOME/lib64/stubs" -lcuda)
  if [[ $1 == gemm_*_benchmark && -f $CUDA_HOME/include/cublas_v2.h ]]; then
    flags+=(-lcublas -Xlinker -rpath="$CUDA_HOME/lib64")
  fi
  "$CUDA_HOME/bin/nvcc" -std=c++17 -O2 -lineinfo "${flags[@]}" -I"$root/include" \
    "$source" -o "$out/$1"
}

passed=0 failed=0 skipped=0
# run NAME COMMAND...: succeeds only if the command passed.
run() {
  local name=$1 status=0 output
  shift
  output=$(timeout 300 "$@" 2>&1) || status=$?
  # Without a driver, a program that links it cannot start, and so cannot say so itself.
  if [[ $output == *'libcuda.so.1: cannot open'* ]]; then
    status=$skipped_status output='no usable GPU: the CUDA driver is not installed'
  fi
  if ((status == skipped_status)); then
    echo "skipped: $name: $output"
    ((++skipped))
  elif ((status == 0)); then
    [[ $1 == compute-sanitizer ]] || echo "$output"
    echo "passed: $name"
    ((++passed))
  else
    printf '%s\nFAILED: %s (exit status %d)\n' "$output" "$name" "$status"
    ((++failed))
  fi
  return "$status"
}

echo "compiling: ${programs[*]}"
export root out
export -f compile
# shellcheck disable=SC2016
printf '%s\n' "${programs[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'compile "$1"' -

PATH=$CUDA_HOME/bin:$PATH
for program in "${programs[@]}"; do
  run "$program" "$out/$program" || continue
  # The control races and the timeout traps, on purpose. Instrumented code says nothing about clocks.
  case $program in x_only_control | timeout_sm90 | census | *_benchmark) continue ;; esac
  for tool in memcheck synccheck racecheck; do
    if command -v compute-sanitizer >/dev/null; then
      run "$program under $tool" compute-sanitizer --tool "$tool" --error-exitcode 1 \
        --print-limit 5 "$out/$program" || true
    else
      echo "skipped: $program under $tool: compute-sanitizer is not installed"
      ((++skipped))
    fi
  done
done

echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))

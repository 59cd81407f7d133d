#!/usr/bin/env bash
# The one step of action.yml, which describes the INPUT_ variables.
set -euo pipefail

program=("$INPUT_PROGRAM")
if [[ -n $INPUT_PROGRAM && -n $INPUT_ARCHIVE ]]; then
  echo "::error::give the action 'program' or 'archive', not both"
  exit 2
elif [[ -n $INPUT_ARCHIVE ]]; then
  program=("$GITHUB_ACTION_PATH/scripts/from-archive.sh" "--archive=$INPUT_ARCHIVE")
elif [[ -z $INPUT_PROGRAM ]]; then
  "$GITHUB_ACTION_PATH/dev" build cuda-warp-lint
  program=("$GITHUB_ACTION_PATH/build/bin/cuda-warp-lint")
fi

arguments=(-p "$INPUT_BUILD_DIR")
if [[ -n $INPUT_DIFF_BASE ]]; then arguments+=("--diff-base=$INPUT_DIFF_BASE"); fi
while IFS= read -r line; do
  if [[ -n $line ]]; then arguments+=("$line"); fi
done <<<"${INPUT_ARGUMENTS//$'\r'/}"

status=0
"${program[@]}" --format=github "${arguments[@]}" || status=$?
if [[ -n $INPUT_SARIF_FILE ]]; then
  # This run reads the first one's results from the cache.
  "${program[@]}" --format=sarif "--output=$INPUT_SARIF_FILE" "${arguments[@]}" ||
    status=$(($? > status ? $? : status))
fi
exit "$status"

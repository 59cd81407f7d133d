#!/usr/bin/env bash
# Runs the cuda-warp-lint of a prebuilt archive, which is unpacked into the user's cache once.
# usage: from-archive.sh --archive=PATH_OR_URL[#sha256=CHECKSUM] [ARGUMENT...]
set -euo pipefail

fail() {
  echo "cuda-warp-lint: error: $*" >&2
  exit 2
}
checksum() { sha256sum | cut -d ' ' -f 1; }

[[ ${1:-} == --archive=?* ]] || fail "the first argument must be --archive=PATH_OR_URL"
given=${1#--archive=}
shift
source=${given%#sha256=*}
expected=${given#"$source"}
expected=${expected#*=}

# A file is known by its content, and a download by its address.
if [[ $source == *://* ]]; then
  key=$(checksum <<<"$given")
else
  [[ -f $source && -r $source ]] || fail "cannot read the archive '$source'"
  key=$(cat - "$source" <<<"$expected" | checksum)
fi
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cuda-warp-lint-archives/$key

if [[ ! -d $prefix ]]; then
  mkdir -p "${prefix%/*}" || fail "cannot unpack into '${prefix%/*}'; set XDG_CACHE_HOME"
  draft=$(mktemp -d "$prefix.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  if [[ $source == *://* ]]; then
    curl --fail --location --silent --show-error --output "$draft/archive" --url "$source" ||
      fail "cannot fetch '$source'"
  else
    cp -- "$source" "$draft/archive"
  fi
  actual=$(checksum <"$draft/archive")
  [[ -z $expected || ${expected,,} == "$actual" ]] ||
    fail "'$source' has the checksum $actual, not $expected"
  mkdir "$draft/prefix"
  if ! tar --extract --strip-components=1 --file="$draft/archive" --directory="$draft/prefix" ||
    [[ ! -x $draft/prefix/bin/cuda-warp-lint ]]; then
    fail "'$source' is not an archive of cuda-warp-lint"
  fi
  # Another run may have been faster.
  mv -T "$draft/prefix" "$prefix" 2>/dev/null || [[ -d $prefix ]]
  rm -rf "$draft"
fi
exec "$prefix/bin/cuda-warp-lint" "$@"

- id: cuda-warp-lint
  name: cuda-warp-lint
  description: Finds the wrong threads at warp-collective CUDA instructions.
  entry: cuda-warp-lint
  language: system
  files: \.(cu|cuh)$
  # One run sees the launches of all the files, and is parallel by itself.
  require_serial: true
- id: cuda-warp-lint-archive
  name: cuda-warp-lint
  description: The same from a prebuilt archive, which the first of 'args' names as --archive=PATH_OR_URL.
  entry: scripts/from-archive.sh
  language: script
  files: \.(cu|cuh)$
  require_serial: true
  # It cannot run without its argument, so 'pre-commit try-repo' must pass over it.
  stages: [manual]

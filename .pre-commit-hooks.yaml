- id: cuda-warp-lint
  name: cuda-warp-lint
  description: Finds the wrong threads at warp-collective CUDA instructions.
  entry: cuda-warp-lint
  language: system
  files: \.(cu|cuh)$
  # One run sees the launches of all the files, and is parallel by itself.
  require_serial: true

# Packs the portable build, which package.sh has installed into $STAGE.
package:
  name: cuda-warp-lint
  version: ${{ env.get("VERSION") }}

build:
  script:
    content: cp -R "$STAGE/." "$PREFIX"
    env:
      STAGE: ${{ env.get("STAGE") }}
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28
    # The plugin's host, and the headers that it parses CUDA with.
    - clang-tools 22.1.*
    - clang-22 22.1.*

about:
  summary: Finds wrong synchronisation in CUDA kernels, with no GPU
  license: Apache-2.0 WITH LLVM-exception

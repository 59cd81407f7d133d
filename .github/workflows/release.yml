name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      # The tests set up root file systems of their own.
      options: --privileged
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git xz-utils
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ./dev test-packages
      - run: ./dev package vsix
      - run: |
          mkdir release
          cp build/packages/*.tar.xz build/packages/*.deb build/packages/*.vsix build/packages/conda/*/*.conda release
          cd release && sha256sum cuda-warp-lint* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

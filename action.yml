name: cuda-warp-lint
description: Annotates CUDA code in which the wrong threads reach a warp-collective instruction.

inputs:
  build-dir:
    description: The folder that holds compile_commands.json.
    default: build
  diff-base:
    description: Report only findings on lines changed since this git revision.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  arguments:
    description: Further arguments for cuda-warp-lint, one per line.
    default: ""
  archive:
    description: The path or URL of a prebuilt archive, optionally followed by '#sha256=' and its checksum.
    default: ""
  program:
    description: An installed cuda-warp-lint. Without it or an archive, the action builds its own, which needs Debian.
    default: ""

runs:
  using: composite
  steps:
    # Inputs travel as variables, so that the shell never reads them as code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action.sh"'
      env:
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_DIFF_BASE: ${{ inputs.diff-base }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_PROGRAM: ${{ inputs.program }}

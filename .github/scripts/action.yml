name: a0kit's scripts
description: Puts the scripts of this folder on PATH, for a job that does not need a0kit itself

runs:
  using: composite
  steps:
    - shell: bash
      run: echo "$GITHUB_ACTION_PATH" >>"$GITHUB_PATH" # zizmor: ignore[github-env]

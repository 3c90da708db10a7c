# a0kit template 2. `a0kit sync` adds missing keys and keeps your edits. Delete this line to stop it.
name: plugin-e2e

on:
  pull_request:
    branches: [main, master]
  workflow_dispatch:

# Two features are off, because they need more. To switch one on, pass its input under `with`:
# - `merge-guard: true` makes a failing pull request a draft. Grant `contents` and `pull-requests` write.
# - `artifact-keep: 5` deletes the evidence of all but five runs. Grant `actions` write.
permissions:
  contents: read

jobs:
  e2e:
    uses: OWNER/REPO/.github/workflows/plugin-e2e.yml@v0.1.0 # zizmor: ignore[unpinned-uses]
    secrets:
      GHCR_PULL_TOKEN: ${{ secrets.GHCR_PULL_TOKEN }} # only for a private image

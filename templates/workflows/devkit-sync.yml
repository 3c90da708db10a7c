# a0kit template 1. `a0kit sync` adds missing keys and keeps your edits. Delete this line to stop it.
name: devkit-sync

on:
  workflow_dispatch:

permissions:
  contents: write # to push the refreshed files
  pull-requests: write # to open or update their pull request

jobs:
  sync:
    uses: OWNER/REPO/.github/workflows/devkit-sync.yml@v0.1.0 # zizmor: ignore[unpinned-uses]

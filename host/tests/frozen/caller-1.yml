# a0kit template 1. `a0kit sync` adds missing keys and keeps your edits. Delete this line to stop it.
name: plugin-e2e

on:
  pull_request:
    branches: [main, master]
  workflow_dispatch:

# The job that runs the plugin gets only `contents: read`.
permissions:
  contents: write # GitHub asks for both of these
  pull-requests: write # to turn a failing pull request into a draft
  actions: write # to delete the evidence of older runs

jobs:
  e2e:
    uses: agent-zero-plugins/a0kit/.github/workflows/plugin-e2e.yml@v0.1.0 # zizmor: ignore[unpinned-uses]
    secrets:
      GHCR_PULL_TOKEN: ${{ secrets.GHCR_PULL_TOKEN }} # only for a private image

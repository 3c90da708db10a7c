name: ci

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
    inputs:
      target:
        description: The make target to run
        type: string
        required: true

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # The set-up scripts want Debian's packages, and the tests start containers of their own.
    container:
      image: docker.io/library/rust:1.95-bookworm # zizmor: ignore[unpinned-images]
      options: --privileged --volume /var/lib/containers
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: |
            ~/.cache/a0kit-dev/target
            ~/.cache/a0kit-dev/guest-target
          key: build-${{ hashFiles('**/Cargo.lock') }}
          restore-keys: build-
      - uses: mamba-org/setup-micromamba@f457c30a868e4760d3a6fcea5f25dc655b8edf39 # v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make "$TARGET"
        env:
          TARGET: ${{ inputs.target || 'test' }}

name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    # So that the binary asks for an older C library than the runner's.
    container: ${{ startsWith(matrix.runner, 'ubuntu') && 'docker.io/library/rust:1.95-bookworm' || '' }} # zizmor: ignore[unpinned-images]
    timeout-minutes: 90
    permissions:
      contents: read
    env:
      A0KIT_HOME: ${{ github.repository }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: apt-get update && apt-get install --yes python3-venv
      - if: runner.os == 'macOS'
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install maturin==1.16.0
          "$RUNNER_TEMP/venv/bin/maturin" build --release --compatibility pypi --out dist
      - name: Build the source distribution
        if: matrix.runner == 'ubuntu-24.04'
        run: '"$RUNNER_TEMP/venv/bin/maturin" sdist --out dist'
      - name: Try the wheel, and put its binary into an archive
        run: |
          "$RUNNER_TEMP/venv/bin/pip" install --no-index dist/*.whl
          "$RUNNER_TEMP/venv/bin/a0kit" new plugin "$RUNNER_TEMP/hello"
          "$RUNNER_TEMP/venv/bin/a0kit" check "$RUNNER_TEMP/hello"
          tools/release-archive.sh "$RUNNER_TEMP/venv/bin/a0kit" dist "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # to create the release
      packages: write # to push the devcontainer
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
      - name: Push the devcontainer
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/a0kit-devcontainer:$GITHUB_REF_NAME
          podman build --file .github/Containerfile --tag "$image" --build-arg "VERSION=$GITHUB_REF_NAME" \
            --build-arg "A0KIT_RELEASES=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download" .
          podman login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          podman push "$image"

  # Only one repository can own the name on PyPI, so a fork skips this.
  pypi:
    needs: build
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write # PyPI's trusted publishing takes it in place of a password
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: pipx run uv==0.13.15 publish --trusted-publishing always dist/*.whl "dist/a0kit-${GITHUB_REF_NAME#v}.tar.gz"

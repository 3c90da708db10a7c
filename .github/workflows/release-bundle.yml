name: release-bundle

on:
  push:
    tags: ["bundle-v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # to create the release
      packages: write # to push the bundle
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && cargo +1.95 build --locked
      - run: tools/release-bundle.sh target/debug/a0kit dist "$GITHUB_REF_NAME"
      - name: Publish it, and leave a0kit's own release the latest
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          target/debug/a0kit bundle push dist/*.zip "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/a0kit-rules:${GITHUB_REF_NAME#bundle-v}"
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --latest=false --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}

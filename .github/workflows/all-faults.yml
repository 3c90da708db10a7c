name: all-faults

on:
  schedule:
    - cron: "41 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-all:
    uses: ./.github/workflows/ci.yml
    with:
      target: test-all

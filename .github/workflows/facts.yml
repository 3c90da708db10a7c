name: facts

on:
  schedule:
    - cron: "37 4 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  propose:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency: facts
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open its pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: $/.
        with:
          command: none
      - name: Add the facts of A0's new releases, in a pull request
        run: propose-facts.sh https://github.com/agent0ai/agent-zero chore/a0-facts
        env:
          GH_TOKEN: ${{ github.token }}

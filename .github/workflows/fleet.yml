name: fleet

on:
  workflow_call:
    inputs:
      repositories:
        description: Public repositories as `owner/name` or `owner/name@ref`, with white space between them
        type: string
        required: true
      images:
        description: A0 images, with white space between them. The default is each repository's own.
        type: string
        default: ""
      shards:
        description: How many jobs share the work
        type: number
        default: 4
      arguments:
        description: More flags for `a0kit run`
        type: string
        default: --no-host-code
    outputs:
      verdict:
        description: "`pass` or `fail`; anything else means that there is no verdict"
        value: ${{ jobs.merge.outputs.verdict }}

permissions: {}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      shards: ${{ steps.count.outputs.shards }}
    steps:
      - id: count
        run: echo "shards=[$(seq --separator=, "$SHARDS")]" >>"$GITHUB_OUTPUT"
        env:
          SHARDS: ${{ inputs.shards }}

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        index: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - uses: $/.github/scripts
      - run: clone-fleet.sh fleet "$REPOSITORIES"
        env:
          REPOSITORIES: ${{ inputs.repositories }}
      - uses: $/.
        with:
          paths: fleet/*
          images: ${{ inputs.images }}
          arguments: --shard ${{ matrix.index }}/${{ inputs.shards }} ${{ inputs.arguments }}
          artifact-name: fleet-shard-${{ matrix.index }}

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    outputs:
      verdict: ${{ steps.a0kit.outputs.verdict }}
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: fleet-shard-*
          path: shards
      - uses: $/.
        id: a0kit
        with:
          command: report merge
          paths: shards/**/a0kit-report.json
          artifact-name: fleet-report

name: upstream-compat

on:
  workflow_call:
    inputs:
      repositories:
        description: Public repositories as `owner/name` or `owner/name@ref`, with white space between them
        type: string
        required: true
      image:
        description: The A0 image to watch
        type: string
        default: docker.io/agent0ai/agent-zero:latest
      shards:
        description: How many jobs share the work
        type: number
        default: 1
      arguments:
        description: More flags for `a0kit run`
        type: string
        default: --no-host-code

permissions: {}

jobs:
  probe:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      image: ${{ steps.resolve.outputs.image }}
      digest: ${{ steps.resolve.outputs.digest }}
      is-judged: ${{ steps.judged.outputs.cache-hit }}
    steps:
      - uses: $/.github/scripts
      - id: resolve
        run: resolve-image.sh "$IMAGE"
        env:
          IMAGE: ${{ inputs.image }}
      - id: judged
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: judged
          key: upstream-${{ steps.resolve.outputs.digest }}

  fleet:
    needs: probe
    if: needs.probe.outputs.is-judged != 'true' || github.event_name == 'workflow_dispatch'
    uses: ./.github/workflows/fleet.yml
    with:
      repositories: ${{ inputs.repositories }}
      images: ${{ needs.probe.outputs.image }}
      shards: ${{ inputs.shards }}
      arguments: ${{ inputs.arguments }}

  report:
    needs: [probe, fleet]
    if: ${{ !cancelled() && needs.fleet.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      issues: write # to open and close the issue
    steps:
      - uses: $/.github/scripts
      # This fails if there is no verdict, so that the digest is tried again.
      - run: upstream-issue.sh "$IMAGE" "$VERDICT" && echo "$IMAGE" >judged
        env:
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ needs.probe.outputs.image }}
          VERDICT: ${{ needs.fleet.outputs.verdict }}
      - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: judged
          key: upstream-${{ needs.probe.outputs.digest }}

name: plugin-e2e

on:
  workflow_call:
    inputs:
      a0_image:
        description: The A0 image, unless the repository's configuration or lock names one
        type: string
        default: ""
      arguments:
        description: More flags for `a0kit run`
        type: string
        default: ""
      artifact-keep:
        description: How many runs keep their evidence; 0 deletes none. It needs `actions` write.
        type: number
        default: 0
      capture-all-traces:
        description: Has no effect; callers written for the devkit pass it
        type: boolean
        default: false
      devkit-submodule-path:
        description: Has no effect; a0kit needs no submodule
        type: string
        default: ""
      merge-guard:
        description: Keep a failing pull request a draft. It needs `contents` and `pull-requests` write.
        type: boolean
        default: false
      trace-mode:
        description: Which Playwright traces to keep; `on`, `off` or `retain-on-failure`
        type: string
        default: "on"
    secrets:
      GHCR_PULL_TOKEN:
        description: Reads a private image from ghcr.io
        required: false
      SKILLS_SYNC_APP_CLIENT_ID:
        description: Unused
        required: false
      SKILLS_SYNC_APP_PRIVATE_KEY:
        description: Unused
        required: false

jobs:
  e2e:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    permissions:
      contents: read
    outputs:
      artifact-name: ${{ steps.a0kit.outputs.artifact-name }}
      verdict: ${{ steps.a0kit.outputs.verdict }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # the stage `update` starts from the previous release's tag
      - name: Log in for a private image
        run: '[ -z "$TOKEN" ] || podman login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"'
        env:
          TOKEN: ${{ secrets.GHCR_PULL_TOKEN }}
      - uses: $/.
        id: a0kit
        with:
          arguments: ${{ inputs.arguments }}
        env:
          A0KIT_DEFAULT_IMAGE: ${{ inputs.a0_image }}
          BDD_TRACE: ${{ inputs.trace-mode }}

  # This job runs none of the plugin's code. It names no permissions and so takes the caller's:
  # asking for more than a caller grants would keep the whole workflow from starting.
  housekeeping: # zizmor: ignore[excessive-permissions]
    needs: e2e
    if: >-
      !cancelled() && !github.event.pull_request.head.repo.fork
      && (inputs.merge-guard || inputs.artifact-keep != 0)
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: $/.github/scripts
      - name: Keep a failing pull request a draft
        if: inputs.merge-guard && github.event_name == 'pull_request'
        run: merge-guard.sh "$NUMBER" "$VERDICT"
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          VERDICT: ${{ needs.e2e.outputs.verdict }}
      - name: Delete the evidence of older runs
        if: inputs.artifact-keep != 0 && needs.e2e.outputs.artifact-name
        run: prune-artifacts.sh "$NAME" "$KEEP"
        env:
          GH_TOKEN: ${{ github.token }}
          NAME: ${{ needs.e2e.outputs.artifact-name }}
          KEEP: ${{ inputs.artifact-keep }}

name: devkit-sync

on:
  workflow_call:
    inputs:
      branch-name:
        description: The branch of the pull request. Each run overwrites it.
        type: string
        default: chore/devkit-sync
      auto-merge:
        description: Merge the pull request once its required checks pass
        type: boolean
        default: true
      devkit-submodule-path:
        description: Has no effect; a0kit needs no submodule
        type: string
        default: ""
    secrets:
      SKILLS_SYNC_APP_CLIENT_ID:
        description: Unused
        required: false
      SKILLS_SYNC_APP_PRIVATE_KEY:
        description: Unused
        required: false

permissions: {}

jobs:
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    concurrency: a0kit-sync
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
      - name: Refresh the files and the lock, in a pull request
        run: propose-sync.sh "$BRANCH" "$AUTO_MERGE"
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ inputs.branch-name }}
          AUTO_MERGE: ${{ inputs.auto-merge }}

# a0kit template 1. `a0kit sync` rewrites this file; delete this line to make it yours.
name: claude-code-review

# Not `pull_request_target`: a stranger's change must not reach a model that holds secrets.
on:
  pull_request:
    types: [opened, ready_for_review, reopened, synchronize]

permissions: {}

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # to post the review
    env:
      HAS_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN != '' }}
    steps:
      - if: env.HAS_TOKEN == 'false'
        run: echo "::notice::No review, because this run has no CLAUDE_CODE_OAUTH_TOKEN"
      - if: env.HAS_TOKEN == 'true'
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: env.HAS_TOKEN == 'true'
        uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          claude_code_oauth_token: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          github_token: ${{ github.token }}
          claude_args: --allowedTools "Bash(gh pr diff:*),Bash(gh pr view:*),Bash(gh pr comment:*)"
          prompt: >-
            Review pull request ${{ github.event.pull_request.number }} by
            .github/review-rubric.md, and post the review as one comment with `gh pr comment`.

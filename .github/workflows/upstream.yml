name: upstream

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  adopters:
    uses: ./.github/workflows/upstream-compat.yml
    permissions:
      issues: write # to open and close the issue
    with:
      repositories: |
        agent-zero-plugins/agent-zero-plugin-diff-visualizer
        agent-zero-plugins/agent-zero-plugin-mermaid-diagrams
        agent-zero-plugins/agent-zero-plugin-share-chat
      # Their step code runs too, in a job that has no permission and no secret.
      arguments: --keep-going

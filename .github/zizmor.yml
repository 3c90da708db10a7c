rules:
  # actionlint does not know `$/` yet. For a workflow, `./` means the same.
  self-repository:
    ignore: [all-faults.yml, upstream.yml, upstream-compat.yml]
  unpinned-uses:
    config:
      policies:
        # The shared workflows name the action of their own release by its tag.
        agent-zero-plugins/a0kit: ref-pin
        "*": hash-pin

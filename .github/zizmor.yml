rules:
  # actionlint does not know `$/` yet. For a workflow, `./` means the same.
  self-repository:
    ignore: [all-faults.yml, upstream.yml, upstream-compat.yml]

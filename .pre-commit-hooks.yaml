- id: a0kit-check
  name: a0kit check
  description: Runs a0kit's static rules on an Agent Zero plugin. a0kit must be on PATH.
  language: system
  entry: a0kit check
  pass_filenames: false
  always_run: true

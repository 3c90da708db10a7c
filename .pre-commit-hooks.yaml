- id: a0kit-check
  name: a0kit check
  description: Runs a0kit's static rules on an Agent Zero plugin
  # With `python`, pre-commit would compile this repository, which takes Rust.
  language: script
  entry: tools/pre-commit.sh check
  pass_filenames: false
  always_run: true

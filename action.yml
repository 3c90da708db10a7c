name: a0kit
description: Installs a0kit, judges Agent Zero plugins, and writes annotations, a summary and evidence

inputs:
  command:
    description: "`run`, `check` or `report merge`. With `none`, a0kit is only put on PATH."
    default: run
  paths:
    description: Plugins or reports, with white space between them. Globs are expanded.
    default: .
  images:
    description: A0 images for `run`, with white space between them
    default: ""
  arguments:
    description: More flags for a0kit, quoted as in a shell
    default: ""
  artifact-name:
    description: The name of the evidence. The default is `e2e-traces-<plugin>`.
    default: ""

outputs:
  verdict:
    description: "`pass`, `fail`, or `error` if there is no verdict"
    value: ${{ steps.judge.outputs.verdict }}
  report:
    description: The path of the JSON report
    value: ${{ steps.judge.outputs.report }}
  artifact-name:
    description: The name of the uploaded evidence
    value: ${{ steps.judge.outputs.artifact-name }}

runs:
  using: composite
  steps:
    - name: Download a0kit, if this is a release
      id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/set-up.sh"'
      env:
        A0KIT_REPOSITORY: ${{ github.action_repository }}
        A0KIT_REF: ${{ github.action_ref }}

    - name: Look for an earlier build
      id: earlier
      if: steps.install.outputs.missing
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.folder }}
        key: binary-${{ steps.install.outputs.key }}

    - name: Build a0kit
      id: build
      if: steps.install.outputs.missing && steps.earlier.outputs.cache-hit != 'true'
      shell: bash
      run: build-a0kit.sh "$FOLDER"
      env:
        FOLDER: ${{ steps.install.outputs.folder }}

    # Now, because a job that fails saves nothing at its end, and no plugin's code has run yet.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.folder }}
        key: binary-${{ steps.install.outputs.key }}

    - name: Cache compiled rules and fetched bundles
      if: inputs.command == 'run' || inputs.command == 'check'
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/a0kit
        key: ${{ steps.install.outputs.key }}-${{ hashFiles('a0kit.lock') }}
        restore-keys: ${{ steps.install.outputs.key }}-

    - name: Make room for A0's image, if the disk is short
      if: inputs.command == 'run' && runner.environment == 'github-hosted'
      shell: bash
      run: free-disk.sh

    - name: Judge
      id: judge
      if: inputs.command != 'none'
      shell: bash
      run: judge.sh
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        IMAGES: ${{ inputs.images }}
        ARGUMENTS: ${{ inputs.arguments }}
        ARTIFACT_NAME: ${{ inputs.artifact-name }}

    - name: Upload the evidence
      if: ${{ !cancelled() && steps.judge.outputs.evidence }}
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.judge.outputs.artifact-name }}
        path: ${{ steps.judge.outputs.evidence }}
        overwrite: true

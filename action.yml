name: ratchet-gate
description: Checks what a pull request or push adds for needless code, new dependencies and size.

inputs:
  mode:
    description: advise, guard, strict or off. By default, the repository's configuration decides.
    default: ""
  fail-on:
    description: The lowest grade on which strict blocks (certain, likely or heuristic).
    default: ""
  base:
    description: A branch or commit to compare with, in place of the one that the event gives.
    default: ""
  paths:
    description: Files and folders to report on, separated by spaces or lines. Quote one that holds a space.
    default: ""
  sarif-file:
    description: Where to write a SARIF report.
    default: ""

outputs:
  blocked:
    description: '"true" if the change is blocked or could not be checked, else "false".'
    value: ${{ steps.gate.outputs.blocked }}
  findings:
    description: The number of findings.
    value: ${{ steps.gate.outputs.findings }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # -I keeps the checked-out code off Python's import path.
    - id: gate
      shell: bash
      env:
        GATE_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        # setup-python's builds find their library unaided only in the hosted runners' tool cache.
        if [ -n "$GATE_PYTHON" ]; then
          prefix=$(dirname "$(dirname "$GATE_PYTHON")")
          export LD_LIBRARY_PATH="$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        venv="$RUNNER_TEMP/ratchet-gate-venv"
        "${GATE_PYTHON:-python3}" -I -m venv "$venv"
        python="$venv/bin/python"
        if [ -d "$venv/Scripts" ]; then python="$venv/Scripts/python"; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        "$python" -I -X utf8 -m ratchet_gate.cli.action

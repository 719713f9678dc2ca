- id: ratchet-gate
  name: ratchet-gate
  description: Checks what a commit adds for needless code, weakened checks, new dependencies and size.
  entry: ratchet-gate
  language: python
  # The gate asks git for the whole change: a list of names omits deletions and may be split.
  pass_filenames: false
  always_run: true
  require_serial: true
  # Warnings must show when the hook passes.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: ratchet-gate-fix
  name: ratchet-gate (fix)
  description: Checks a commit as ratchet-gate does, and applies the safe fixes to the files.
  entry: ratchet-gate --fix
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

# The gate checks its own commits with the working copy, which `make test` installs.
repos:
  - repo: local
    hooks:
      - id: ratchet-gate
        name: ratchet-gate
        entry: .venv/bin/ratchet-gate
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
        stages: [pre-commit]

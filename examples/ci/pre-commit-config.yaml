# Add to .pre-commit-config.yaml. Replace GIT_URL and COMMIT.
repos:
  - repo: GIT_URL
    rev: COMMIT
    hooks:
      - id: ratchet-gate

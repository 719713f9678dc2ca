# An audit for GitHub's code scanning. Save as .github/workflows/ratchet-audit.yml. Replace OWNER and COMMIT.
# Upload audits only: after a range, code scanning would take every older finding as fixed.
name: ratchet-audit

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  actions: read  # in a private repository, the upload needs it to read its own run
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/ratchet-gate@COMMIT
        with:
          mode: advise
          sarif-file: ratchet-gate.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ratchet-gate.sarif
          category: ratchet-gate

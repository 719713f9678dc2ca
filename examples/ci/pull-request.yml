# Save as .github/workflows/ratchet-gate.yml. Replace OWNER and COMMIT.
name: ratchet-gate

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  ratchet-gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/ratchet-gate@COMMIT

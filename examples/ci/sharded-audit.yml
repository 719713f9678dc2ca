# For a monorepo whose audit outgrows one runner. Replace OWNER, COMMIT and the folders.
# A folder that no shard names is not audited.
name: ratchet-gate audit

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        paths:
          - services/billing
          - services/search
          - libs tools
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/ratchet-gate@COMMIT
        with:
          paths: ${{ matrix.paths }}
          mode: strict
          fail-on: likely

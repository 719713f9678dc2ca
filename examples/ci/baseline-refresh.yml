# Save as .github/workflows/ratchet-baseline.yml. Replace OWNER and COMMIT, and turn on
# "Allow GitHub Actions to create and approve pull requests" in the repository's settings.
name: ratchet-baseline

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: ratchet-baseline

jobs:
  prune:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # ast-grep-py is only for `code` rules.
      - run: pipx install --preinstall ast-grep-py git+https://github.com/OWNER/ratchet-gate@COMMIT
      - name: Prune, and open a pull request if anything was stale
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # Never plain `baseline`: that would forgive new debt.
          ratchet-gate baseline --prune
          if git diff --quiet -- .ratchet/baseline.jsonl; then
            exit 0
          fi
          branch=ratchet-gate/prune-baseline
          git switch -C "$branch"
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -m "Prune the ratchet-gate baseline" -- .ratchet/baseline.jsonl
          git push --force origin "$branch"
          open=$(gh pr list --head "$branch" --state open --json number --jq length)
          if [ "$open" = 0 ]; then
            gh pr create --head "$branch" --title "Prune the ratchet-gate baseline" \
              --body "These accepted findings are gone from the code."
          fi

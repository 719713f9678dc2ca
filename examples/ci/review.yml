# Save as .github/workflows/ratchet-review.yml. Replace OWNER, COMMIT and MODEL, and add the secret OPENAI_API_KEY.
# It reviews a pull request against its own title and description, and posts the result as a comment.
name: ratchet-review

# Never `pull_request_target`, which would give a fork's pull request your secrets.
on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    # GitHub gives these no secrets, so they are left out and not failed.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      # Before the checkout, so that nothing in it can affect what is installed.
      - run: pipx install llm && pipx install --preinstall ast-grep-py git+https://github.com/OWNER/ratchet-gate@COMMIT
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Review
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          # Two reviewers start at once, each in a folder of its own, and must not share a new database.
          RATCHET_REVIEWER: llm -m MODEL --no-log --database logs.db
          TITLE: ${{ github.event.pull_request.title }}
          SPEC: ${{ github.event.pull_request.body }}
        run: |
          printf 'Title: %s\n\n%s\n' "$TITLE" "$SPEC" > "$RUNNER_TEMP/spec.md"
          # Exit 1 is an opinion, and goes into the comment. Exit 2 is no verdict, and fails the job.
          ratchet-gate review --base "origin/$GITHUB_BASE_REF" --spec "$RUNNER_TEMP/spec.md" --format markdown \
            > "$RUNNER_TEMP/review.md" || test $? -eq 1
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/review.md"

# Add to .gitlab-ci.yml. Replace GIT_URL and COMMIT. If you have a `workflow` already, keep yours, and see that it
# allows merge request pipelines.

# One pipeline for each merge request, with your own jobs in it. Without this, the gate would get a second pipeline to
# itself, and "Pipelines must succeed" could pass on that one while your tests fail.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

ratchet-gate:
  stage: test  # if your `stages` lack this one, name another
  image: python:3.13
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  variables:
    GIT_DEPTH: "0"
  before_script: []  # not the default one, which is written for your own image
  script:
    - pip install git+GIT_URL@COMMIT ast-grep-py  # the second is only for `code` rules
    # The widget shows how a merge request's report differs from its target branch's, and needs both. Ours lists only
    # what the merge request adds, so the target's is empty.
    - |
      if [ -n "${CI_MERGE_REQUEST_IID:-}" ]; then
        ratchet-gate --ci --format gitlab > gl-code-quality-report.json || true
        ratchet-gate --ci
      else
        echo '[]' > gl-code-quality-report.json
      fi
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

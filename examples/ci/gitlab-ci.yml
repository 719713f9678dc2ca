# Add to .gitlab-ci.yml. Replace GIT_URL and COMMIT.
ratchet-gate:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - pip install git+GIT_URL@COMMIT
    - ratchet-gate --ci --format gitlab > gl-code-quality-report.json || true
    - ratchet-gate --ci
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

import os

import pytest
from hypothesis import settings
from reviewers import Reviewers
from scratch import PRICES, Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """The tests may themselves run in a hook, and must not see the developer's git settings."""
    for name in list(os.environ):
        if name.startswith(
            (
                "GIT_",
                "GITHUB_",
                "GITLAB_",
                "CI_",
                "PRE_COMMIT",
                "RATCHET_",
                "FORCE_COLOR",
                "NO_COLOR",
                "TTY_",
            )
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("RATCHET_DEBUG", "1")  # an exception in a detector must fail the test
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def bare(tmp_path):
    """A repository with no commit."""
    return Project(tmp_path / "project")


@pytest.fixture
def project(bare):
    bare.commit(
        {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask"]\n',
            "shop/__init__.py": "",
            "shop/prices.py": PRICES,
        }
    )
    return bare


@pytest.fixture
def reviewers(tmp_path):
    return Reviewers(tmp_path / "reviewers")

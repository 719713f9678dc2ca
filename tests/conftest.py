import os

import pytest
from hypothesis import settings
from programs import BASE
from reviewers import Reviewers
from scratch import PRICES, Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

UNWANTED_VARIABLES = (
    "CLAUDE_",
    "GIT_",
    "GITHUB_",
    "GITLAB_",
    "CI_",
    "PRE_COMMIT",
    "RATCHET_",
    "FORCE_COLOR",
    "NO_COLOR",
    "TTY_",
    "PYTHONDONTWRITEBYTECODE",  # each process would compile all that it imports again
)


@pytest.fixture(autouse=True, scope="session")
def plain_environment():
    """The tests may themselves run in a hook, and must not see the developer's git settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(UNWANTED_VARIABLES):
                patch.delenv(name)
        patch.setenv("RATCHET_DEBUG", "1")  # an exception in a detector must fail the test
        patch.setenv("RATCHET_DISABLE", "unused")  # most samples have no caller
        patch.setenv("PIP_COMPILE", "0")  # most of what pip installs is never imported
        patch.setenv("CLAUDE_CONFIG_DIR", os.devnull)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture(autouse=True)
def own_caches(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek-cache"))


@pytest.fixture
def every_tag(monkeypatch):
    monkeypatch.delenv("RATCHET_DISABLE")


@pytest.fixture
def bare(tmp_path):
    """A repository with no commit."""
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def template(plain_environment, tmp_path_factory):
    """Copying a repository is quicker than making one."""
    template = Project(tmp_path_factory.mktemp("template") / "project")
    template.commit(
        {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask"]\n',
            "shop/__init__.py": "",
            "shop/prices.py": PRICES,
        }
    )
    return template


@pytest.fixture
def project(template, tmp_path):
    """A repository with one commit."""
    return Project(tmp_path / "project", copy_of=template)


@pytest.fixture(scope="session")
def app_template(plain_environment, tmp_path_factory):
    template = Project(tmp_path_factory.mktemp("app") / "project")
    template.commit(BASE)
    return template


@pytest.fixture
def app(app_template, tmp_path):
    """A repository for the programs that are fixed."""
    return Project(tmp_path / "project", copy_of=app_template)


@pytest.fixture
def reviewers(tmp_path):
    return Reviewers(tmp_path / "reviewers")

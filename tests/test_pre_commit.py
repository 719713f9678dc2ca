"""Real pre-commit installs the hook from a git repository, and guards real commits."""

import shutil
from pathlib import Path

import pytest
from scratch import VALIDATOR, WRAPPER, Project, filler

ROOT = Path(__file__).parent.parent


@pytest.fixture
def hooks(tmp_path):
    """The gate's own repository."""
    hooks = Project(tmp_path / "hooks")
    shutil.copytree(
        ROOT / "ratchet_gate",
        hooks.root / "ratchet_gate",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, hooks.root)
    return hooks


def test_hook(project, hooks):
    hook = "{id: ratchet-gate, args: [--mode, strict]}"
    entry = f"repo: {hooks.root}, rev: '{hooks.commit()}', hooks: [{hook}]"
    project.commit({".pre-commit-config.yaml": f"repos: [{{{entry}}}]\n"})
    installed = project.run("pre-commit", "install", "--install-hooks")
    assert installed.returncode == 0, installed.stdout

    # Warnings show on a pass, and what is not staged is not judged.
    project.stage({"shop/cart.py": WRAPPER})
    project.write({"shop/users.py": VALIDATOR})
    warned = project.run("git", "commit", "-m", "warned")
    assert (
        warned.returncode == 0
        and "shop/cart.py:4" in warned.stderr
        and "users.py" not in warned.stderr
    )

    # `commit -a` and `commit PATH` stage into a temporary index.
    head = project.git("rev-parse", "HEAD")
    project.write({"shop/cart.py": WRAPPER + filler(61)})
    for how in ("-a", "shop/cart.py"):
        blocked = project.run("git", "commit", "-m", "too large", how)
        assert blocked.returncode == 1 and "61 net lines" in blocked.stderr
    assert project.git("rev-parse", "HEAD") == head

    assert "shop/cart.py:4" in project.run("pre-commit", "run", "--all-files").stdout
    assert (
        "commit range"
        in project.run("pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD").stdout
    )

    project.git("rm", "-qf", "shop/cart.py")
    assert "net lines -5/60" in project.run("git", "commit", "-m", "only a deletion").stderr

    # The fixer fails the commit once, and leaves its work unstaged.
    settings = project.read(".pre-commit-config.yaml").replace("gate,", "gate-fix,")
    project.commit({".pre-commit-config.yaml": settings})
    project.stage({"shop/cart.py": WRAPPER + "\n\nprint(_net(119, 19))\n"})
    assert "files were modified" in project.run("git", "commit", "-m", "fixed").stderr
    assert "_net(" in project.git("show", ":shop/cart.py")
    assert "print(net_price(119, 19))" in project.read("shop/cart.py")
    project.git("commit", "-am", "fixed")


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_init_gives_the_hook_the_extra_once_there_is_a_code_rule(project, hooks, runner):
    project.write({".pre-commit-config.yaml": "repos: []\n"})
    project.run(runner, "install")
    project.gate("init", "--repo", hooks.root.as_uri(), "--rev", hooks.commit())
    rule = '{id = "no-print", why = "Log it.", code = "print($$$)", paths = ["shop/"]}'
    project.commit({".ratchet/config.toml": f'mode = "strict"\nrules = [{rule}]\n'})
    project.gate("init")
    project.commit()
    assert project.gate("doctor").returncode == 0
    project.stage({"shop/cart.py": "print(1)\n"})
    blocked = project.run("git", "commit", "-m", "prints")
    assert blocked.returncode == 1 and "Log it." in blocked.stdout + blocked.stderr
    project.gate("uninstall")
    assert "ratchet-gate" not in project.read(".pre-commit-config.yaml")

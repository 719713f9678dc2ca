"""Real pre-commit installs the hook from a git repository, and guards real commits."""

import shutil
from pathlib import Path

from scratch import VALIDATOR, WRAPPER, Project, filler

ROOT = Path(__file__).parent.parent


def test_hook(project, tmp_path, monkeypatch):
    hooks = Project(tmp_path / "hooks")
    shutil.copytree(
        ROOT / "ratchet_gate",
        hooks.root / "ratchet_gate",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, hooks.root)
    hook = "{id: ratchet-gate, args: [--mode, strict]}"
    entry = f"repo: {hooks.root}, rev: '{hooks.commit()}', hooks: [{hook}]"
    project.commit({".pre-commit-config.yaml": f"repos: [{{{entry}}}]\n"})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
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

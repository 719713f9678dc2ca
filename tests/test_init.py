"""`init` and `uninstall`."""

import json
import re

import pytest
from ruamel.yaml import YAML
from scratch import DEBT, WRAPPER, filler, found

from ratchet_gate.install import pre_commit

CONFIG, SETTINGS = ".pre-commit-config.yaml", ".claude/settings.json"
INIT = ("init", "--agent", "claude", "--repo", "https://example.com/gate", "--rev", "1234")
PLAIN = """\
# Ours.
repos:
  # Formatting.
  - repo: https://example.com/ruff
    rev: "v1.0"  # pinned
    hooks:
      - id: ruff
        args: [--fix, '--select=E']
"""
GIT_HOOK = ".git/hooks/pre-commit"
UNSIGNED = """\
  - repo: https://example.com/gate
    rev: '1234'
    hooks:
      - id: ratchet-gate
"""
CONFIGS = {
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2) + "ci: {}\n",
    "empty in braces": '{"repos": []}\n',
    "plain": PLAIN,
    "CRLF and BOM": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "no last newline": PLAIN.rstrip(),
    "document start": "# Licence.\n---\n" + PLAIN,
    "keys below": PLAIN + "\n# For the service.\nci:\n  skip: [ruff]\n",
    "comment below a scalar": PLAIN + "      - id: format  # last\n\n  # - repo: retired\n",
    "wide dashes": "ci:\n    skip: []\nrepos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    "flush dashes": (
        "repos:\n"
        "- repo: meta\n"
        "  hooks:\n"
        "  - id: identity\n"
        "    exclude: |\n"
        "      (?x)^(a|\n"
        "      b)$\n"
    ),
    "anchors": (
        "repos:\n  - repo: meta\n    hooks:\n      - &one\n        id: identity\n      - <<: *one\n"
    ),
    "mixed styles": (
        "repos:\n"
        "- repo: meta\n"
        "  hooks:\n"
        "    -   id: identity\n"
        "        args: [\n"
        "          a,\n"
        "        ]\n"
        "-   repo: meta\n"
        "    hooks:\n"
        "    - id: identity\n"
        "      args: [ b ]\n"
    ),
    "comments in brackets": PLAIN
    + "        additional_dependencies: [\n          a,  # why\n          # b,\n        ]\n",
    "flow style": '{"repos": [\n  {"repo": "meta", "hooks": [{"id": "identity"}]},  # why\n]}\n',
    "spellings": (
        "%YAML 1.1\n---\nfail_fast: True\nrepos:\n      - repo: meta\n        hooks: []\n...\n"
    ),
    "empty with a comment": "repos: []  # none yet\nfail_fast: true\n",
    "empty list": "repos: []\n",
}
OWN_HOOK = {"hooks": [{"type": "command", "command": "make lint && ratchet-gate hook"}]}
SETTINGS_FILES = {
    "empty": "{}\n",
    "own hooks": json.dumps(
        {"hooks": {"Stop": [OWN_HOOK], "PreToolUse": []}, "z": "é"}, indent=4, ensure_ascii=False
    ),
    "tabs, CRLF, BOM": '\ufeff{\r\n\t"model": "x"\r\n}\r\n',
}


def succeeds(project, *arguments):
    done = project.gate(*arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((CONFIG, text) for text in CONFIGS.values()),
        *((SETTINGS, text) for text in SETTINGS_FILES.values()),
    ],
    ids=[*CONFIGS, *SETTINGS_FILES],
)
def test_init_only_adds_and_uninstall_restores_every_byte(project, path, text):
    project.commit({path: text.encode()})
    succeeds(project, *INIT)
    assert "ratchet-gate" in project.read(path).replace("&& ratchet-gate", "")
    assert project.run("pre-commit", "validate-config", CONFIG).returncode == 0
    succeeds(project, "uninstall")
    assert (project.root / path).read_bytes() == text.encode()
    assert project.git("status", "--porcelain") == "?? .ratchet/"


def test_a_comment_stays_with_what_it_is_about(project):
    project.commit({CONFIG: PLAIN + "        # files: src\n\n# For the service.\nci: {}\n"})
    succeeds(project, *INIT)
    assert project.read(CONFIG).startswith(PLAIN + "        # files: src\n  - repo:")
    assert project.read(CONFIG).endswith("      - id: ratchet-gate\n\n# For the service.\nci: {}\n")


@pytest.mark.parametrize("text", ["# To do.\n", "---\n", "repos:\n"])
def test_a_configuration_with_nothing_in_it_yet(project, text):
    project.commit({CONFIG: text})
    succeeds(project, *INIT)
    assert (
        project.read(CONFIG).startswith(text)
        and project.run("pre-commit", "validate-config", CONFIG).returncode == 0
    )


def test_another_git_hook_keeps_the_configuration_that_it_needs(project):
    succeeds(project, *INIT)
    project.run("pre-commit", "install", "--hook-type", "commit-msg")
    succeeds(project, "uninstall")
    project.git("commit", "--allow-empty", "-m", "still works")
    assert "id: ratchet-gate" not in project.read(CONFIG)


def test_bad_settings_stop_init_before_it_writes(project):
    project.commit({".ratchet/baseline.jsonl": "", ".ratchet/config.toml": "mode = 1"})
    assert (project.gate(*INIT).returncode, project.git("status", "--porcelain")) == (2, "")


@pytest.mark.parametrize("start", [{}, {CONFIG: PLAIN}])
@pytest.mark.parametrize("args", ["", "        args: [--mode, strict]\n"])
def test_uninstall_keeps_what_was_added_since(project, start, args):
    project.commit(start)
    succeeds(project, *INIT)
    later = "  # Added later.\n  - repo: meta\n    hooks:\n      - id: identity\n"
    project.write({CONFIG: project.read(CONFIG) + args + later})
    succeeds(project, "uninstall")
    assert project.read(CONFIG).endswith(later) and "id: ratchet-gate" not in project.read(CONFIG)


def test_uninstall_takes_the_gate_out_of_shared_groups(project):
    succeeds(project, *INIT)
    settings = json.loads(project.read(SETTINGS))
    settings["hooks"]["Stop"][0]["hooks"] += OWN_HOOK["hooks"]
    config = "repos:\n- repo: local\n  hooks:\n  - id: mine\n"
    ours = json.dumps(pre_commit.new_entry(None).hook)
    project.write({CONFIG: f"{config}  - {ours}\n", SETTINGS: json.dumps(settings)})
    succeeds(project, "uninstall")
    assert project.read(CONFIG) == config
    assert json.loads(project.read(SETTINGS))["hooks"] == {"Stop": [OWN_HOOK]}


def test_uninstall_leaves_and_names_what_init_does_not_write(project):
    handler = {"type": "command", "command": "ratchet-gate hook --mode strict"}
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}})
    project.commit({CONFIG: PLAIN + UNSIGNED + "        args: [-q]\n", SETTINGS: settings})
    output = succeeds(project, "uninstall")
    assert project.git("status", "--porcelain") == ""
    assert f"{CONFIG} has the gate" in output and f"{SETTINGS} has the gate" in output


def test_uninstall_leaves_an_entry_that_the_first_init_found(project):
    project.commit({CONFIG: PLAIN + UNSIGNED})
    for command in (INIT, INIT, ["uninstall"], ["uninstall"]):
        succeeds(project, *command)
    assert project.git("status", "--porcelain") == "?? .ratchet/"


def test_a_deleted_baseline_does_not_make_the_entry_the_users(project):
    project.commit({CONFIG: PLAIN})
    succeeds(project, *INIT)
    project.write({".ratchet/baseline.jsonl": None})
    succeeds(project, *INIT)
    succeeds(project, "uninstall")
    assert project.git("status", "--porcelain") == "?? .ratchet/"


def test_what_the_first_release_wrote_is_removed(project):
    started = pre_commit.NEW_FILE.replace(" []", "")
    project.commit({CONFIG: started + UNSIGNED, ".ratchet/baseline.jsonl": ""})
    project.run("pre-commit", "install")
    succeeds(project, *INIT)
    succeeds(project, "uninstall")
    assert not (project.root / CONFIG).exists() and not (project.root / GIT_HOOK).exists()
    assert pre_commit.remove_hook(PLAIN + UNSIGNED) == PLAIN


@pytest.mark.parametrize("options", [[], ["--allow-missing-config"]])
def test_uninstall_leaves_a_git_hook_that_was_there_before(project, options):
    project.run("pre-commit", "install", *options)
    script = project.read(GIT_HOOK)
    succeeds(project, *INIT)
    succeeds(project, "uninstall")
    assert project.read(GIT_HOOK) == script
    assert (project.root / CONFIG).exists() == (not options)
    project.git("commit", "--allow-empty", "-m", "still works")


def test_after_uninstall_commits_still_work(project):
    succeeds(project, *INIT)
    assert (project.root / ".git/hooks/pre-commit").exists()
    succeeds(project, "uninstall")
    project.git("commit", "--allow-empty", "-m", "no hook is left")
    assert not (project.root / ".claude").exists()
    assert "No hook" in succeeds(project, "uninstall")


def test_only_the_first_init_accepts_debt(project):
    project.commit(DEBT)
    assert "4 findings" in succeeds(project, *INIT)
    written = project.read(CONFIG), project.read(SETTINGS)
    assert YAML().load(written[0])["repos"][0]["rev"] == "1234"
    project.commit({"shop/more.py": WRAPPER.replace("_net", "_more")})
    succeeds(project, *INIT)
    assert (project.read(CONFIG), project.read(SETTINGS)) == written
    assert found(project.check(scope="all")) == ["wrapper shop/more.py:4 _more"]


@pytest.mark.parametrize("source", ["git URL", "clone", "wheel"])
def test_the_entry_points_at_where_the_gate_was_installed_from(project, tmp_path, source):
    url, head = "https://example.com/gate", project.git("rev-parse", "HEAD")
    record, expected = {
        "git URL": ({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}}, (url, "abc")),
        "clone": ({"url": project.root.as_uri(), "dir_info": {}}, (str(project.root), head)),
        "wheel": ({"url": f"{url}.whl", "archive_info": {}}, ("local", None)),
    }[source]
    (info := tmp_path / "site/ratchet_gate-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: ratchet-gate\n")
    (info / "direct_url.json").write_text(json.dumps(record))
    project.gate("init", PYTHONPATH=str(info.parent))
    [entry] = YAML().load(project.read(CONFIG))["repos"]
    assert (entry["repo"], entry.get("rev")) == expected


def test_dry_run_shows_the_diff_and_writes_nothing(project):
    project.commit({CONFIG: PLAIN})
    output = succeeds(project, *INIT, "--dry-run")
    assert "\n+      - id: ratchet-gate\n" in output and '"PostToolUse"' in output
    assert (
        project.git("status", "--porcelain") == ""
        and not (project.root / ".git/hooks/pre-commit").exists()
    )


def test_history_is_judged_by_each_mode(project):
    for number, lines in enumerate([10, 61, 151, 401]):
        project.commit({f"shop/a{number}.py": filler(lines, f"A{number}_")})
    project.commit({"shop/cart.py": WRAPPER})
    output = succeeds(project, *INIT, "--dry-run")
    rows = re.findall(r"(\w+) +[\d/]+ +(\d+) +(\d+)\n", output)
    assert rows == [
        ("advise", "1", "0"),
        ("guard", "2", "0"),
        ("strict", "4", "4"),
    ]  # the first commit adds flask
    assert "last 6 commits" in output and "would have blocked 5" in output


def test_before_the_first_commit_and_from_a_subfolder(bare):
    bare.write({"shop/a.py": "x = 1\n"})
    assert bare.gate(*INIT, cwd="shop").returncode == 0
    assert "ratchet-gate" in bare.read(CONFIG)


def test_a_git_hook_that_cannot_be_installed_is_the_first_step(project):
    project.git("config", "core.hooksPath", ".husky")
    assert re.search(r"1\. Run `pre-commit install`.*hooksPath", succeeds(project, *INIT))


@pytest.mark.parametrize("command", [INIT, ["uninstall"]])
@pytest.mark.parametrize(
    ("path", "data"),
    [
        (CONFIG, b"repos: [\n"),
        (CONFIG, b"repos: 3\n"),
        (CONFIG, b"repos: []\ndefault_stages: 3\n"),
        ("prek.toml", b"[[repos]\n"),
        (CONFIG, b"repos:\n- just text\n"),
        (CONFIG, PLAIN.encode("utf-16")),
        (SETTINGS, b'{"a": "ratchet-gate" // why\n}'),
        (SETTINGS, b'{"a": "ratchet-gate", "a": 2}'),
        (SETTINGS, b'{"hooks": {"Stop": "ratchet-gate hook"}}'),
    ],
)
def test_a_file_that_cannot_be_parsed_is_named_and_nothing_is_written(project, command, path, data):
    project.commit({path: data})
    done = project.gate(*command)
    assert done.returncode == 2 and path in done.stderr and "Internal" not in done.stderr
    assert project.git("status", "--porcelain") == ""


def test_a_link_is_followed_only_within_the_repository(project, tmp_path):
    project.write({"config/hooks.yaml": PLAIN})
    (project.root / CONFIG).symlink_to("config/hooks.yaml")
    succeeds(project, *INIT)
    assert (project.root / CONFIG).is_symlink() and "ratchet-gate" in project.read(
        "config/hooks.yaml"
    )
    (project.root / CONFIG).unlink()
    (project.root / CONFIG).symlink_to(tmp_path / "elsewhere.yaml")
    assert "outside" in project.gate(*INIT).stderr


def test_help_fits_on_a_screen(project):
    lines = succeeds(project, "--help").splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80

import pytest
from scratch import found, used

PYPROJECT = {
    "dependencies": (
        '[project]\ndependencies = [\n  "flask", # "old"\n  "New_Dep[x]>=1; os_name == \'nt\'",\n]',
        4,
    ),
    "extra": ("[project.optional-dependencies]\n'a.b' = ['new-dep']", 2),
    "dotted keys": (
        'project.description = """\n[x]\n"new-dep"\n"""\nproject.dependencies = ["new-dep"]',
        5,
    ),
    "inline table": ('project = { date = 1979-05-27 07:32:00, dependencies = [\n"new-dep"] }', 2),
    "after an array of tables": (
        '[[tool.x]]\na = [[1.5], [{b = 2}]]\n[dependency-groups]\ndev = ["new-dep"]',
        4,
    ),
    "group": ('[dependency-groups]\nall = [{include-group = "a"},\n  "new-dep"]\na = []', 3),
    "build": ('[build-system]\nrequires = ["new-dep"]', 2),
    "url": ('[project]\ndependencies = ["new-dep @ git+https://example.com/x.git"]', 2),
    "poetry": (
        '[tool.poetry.dependencies]\npython = "^3.11"\n"new.dep" = {\n  version = "1",\n}',
        3,
    ),
    "poetry table": ('[tool.poetry.group.a.dependencies.new-dep]\nversion = "1"', 1),
    "poetry refines": (
        '[project]\ndependencies = ["new-dep"]\n[tool.poetry.dependencies]\nNew_Dep = "1"',
        2,
    ),
    "pdm": (
        '[tool.pdm.dev-dependencies]\na = ["-e ./local", "-e git+https://example.com/x#egg=new-dep"]',
        2,
    ),
    "uv": (
        '[tool.uv]\ndev-dependencies = ["new-dep"]\n[tool.uv.sources]\nother = { path = "x" }',
        2,
    ),
    "hatch": ('[tool.hatch.envs.a]\nextra-dependencies = ["new-dep"]', 2),
}
REQUIREMENTS = {
    "plain": ("# tools\n\nflask==3\nNEW.dep >= 1  # why", 4),
    "hashes": (
        "flask==3 \\\n  --hash=sha256:a \\\n  --hash=sha256:b\nnew-dep==1 \\\n  --hash=sha256:c",
        4,
    ),
    "options": (
        "--index-url https://example.com/simple\n-c pins.txt\n-e .[dev]\n./libs/x\nnew-dep",
        5,
    ),
    "egg": ("-e git+https://example.com/x.git@v1#egg=new_dep&subdirectory=y", 1),
    "wheel": ("https://example.com/new_dep-1.0-py3-none-any.whl", 1),
    "variable": ("new-dep @ https://${TOKEN}@example.com/x.zip", 1),
    "compiled": (
        "a==1\n    # via flask\nb==1  # via a\nnew-dep==1\n    # via\n    #   a\n    #   -r x.in",
        4,
    ),
    "compiled from compiled": (
        "a==1\n    # via\n    #   -r docs.txt\n    #   flask\nnew-dep==1  # via -r x.in",
        5,
    ),
    "prose after via": ("new-dep==1  # via the upload feature", 1),
    "compiled from pyproject": ("new-dep==1\n    # via shop (pyproject.toml)", 1),
}
CASES = {
    f"{path} {name}": (path, *case)
    for path, cases in [("api/pyproject.toml", PYPROJECT), ("requirements.txt", REQUIREMENTS)]
    for name, case in cases.items()
}


@pytest.mark.parametrize(("path", "text", "line"), CASES.values(), ids=CASES)
def test_one_new_dependency_however_the_file_is_saved(project, path, text, line):
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig")):
        result = project.judge({path: data})
        assert (found(result), result.skipped) == ([f"dep {path}:{line} new-dep"], ())


def test_requirements_from_powershell(project):
    assert used(project.judge({"Requirements.TXT": "flask==3\r\nnew==1\r\n".encode("utf-16")})) == (
        0,
        1,
        0,
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"pyproject.toml": '[project]\ndependencies = ["Flask>=4"]\n'},
        {
            "pyproject.toml": '[project]\nname = "shop"\n',
            "requirements/base.txt": "flask\npip\nshop\n",
        },
        {
            "core/pyproject.toml": '[tool.poetry]\nname = "Shop_Core"\n',
            "requirements.txt": "shop-core\n",
        },
        {"tests/data/requirements.txt": "new\n", "{{cookiecutter.x}}/pyproject.toml": "{% if %}"},
    ],
    ids=["bumped", "moved", "our own package", "fixtures and templates"],
)
def test_nothing_new(project, edit):
    result = project.judge(edit, mode="strict")
    assert (found(result), result.skipped, result.blocked) == ([], (), False)


def test_an_included_file_is_read_whatever_its_name(project):
    project.commit({"deps/web.pip": "uvicorn\n"})
    assert found(project.judge({"requirements.txt": "-rdeps/web.pip\n"})) == [
        "dep deps/web.pip:1 uvicorn"
    ]
    project.commit()
    assert found(project.judge({"deps/web.pip": "uvicorn\nnew\n"})) == ["dep deps/web.pip:2 new"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "# ratchet-ignore: why\n\nkept\nnew\n"),
        ("requirements.txt", "kept \\\n  --hash=sha256:a  # ratchet-ignore[dep]: why\nnew\n"),
        (
            "a/pyproject.toml",
            '[project]\ndependencies = [\n  "kept",  # ratchet-ignore: why\n  "new",\n]\n',
        ),
        (
            "a/pyproject.toml",
            '[tool.poetry.dependencies]\n# ratchet-ignore: why\nkept = "1"\nnew = "1"\n',
        ),
    ],
)
def test_ignore_comment_waives_one_entry_and_frees_its_budget(project, path, text):
    result = project.judge({path: text})
    assert ([f.symbol for f in result.findings], [w.finding.symbol for w in result.waived]) == (
        ["new"],
        ["kept"],
    )
    assert used(result) == (0, 1, 0)


@pytest.mark.parametrize(
    "text", ['a = [  #\n"x",\n"y"]', 'a = [\n"x",\n"y",\n]  #', '#\na = [\n"x", "y"]']
)
def test_ignore_comment_on_a_wrapped_array_covers_it(project, text):
    groups = (
        "[dependency-groups]\n" + text.replace("#", "# ratchet-ignore: why") + '\nb = ["new"]\n'
    )
    assert [finding.symbol for finding in project.judge({"a/pyproject.toml": groups}).findings] == [
        "new"
    ]


def test_dependency_in_two_manifests_counts_once_and_needs_one_reason(project):
    assert used(project.judge({"requirements.txt": "new\n", "requirements-dev.txt": "new\n"})) == (
        0,
        1,
        0,
    )
    assert found(project.judge({"requirements.txt": "new  # ratchet-ignore: why\n"})) == []


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("pyproject.toml", "[project]\ndependencies = [,]\n", 2),
        ("pyproject.toml", '[project]\n\ndependencies = "flask"\n', 3),
        ("pyproject.toml", "[project]\ndependencies = [\n  1,\n]\n", 3),
        ("requirements.txt", "flask\nnew = 1\n", 2),
    ],
)
def test_malformed_manifest_is_named_with_its_line_and_blocks_strict(project, path, text, line):
    result = project.judge({path: text}, mode="strict")
    assert (
        result.blocked
        and result.skipped[0].path == path
        and f"line {line}" in result.skipped[0].reason
    )
    assert not project.check(mode="guard").blocked


def test_repairing_a_manifest_makes_only_new_names_new(project):
    project.commit({"requirements.txt": "old = 1\n"})
    assert found(project.judge({"requirements.txt": "old==1\nnew\n"})) == [
        "dep requirements.txt:2 new"
    ]


@pytest.mark.parametrize(
    "text", ["git+https://example.com/x.git\n", "-r https://example.com/r.txt\n"]
)
def test_what_names_no_package_is_skipped_but_does_not_block(project, text):
    result = project.judge({"requirements.txt": text}, mode="strict")
    assert ([skipped.path for skipped in result.skipped], result.blocked) == (
        ["requirements.txt"],
        False,
    )

"""Each format yields its one new dependency, on the right line, however the file is saved."""

import pytest
from scratch import WRAPPER, found

SETUP = "from setuptools import setup\n"
SCRIPT = (
    "#!/usr/bin/env python\n"
    "# /// script\n"
    "# dependencies = [\n"
    '#   "flask",\n'
    '#   "new-dep",@\n'
    "# ]\n"
    "# ///\n"
)
# The path and text; @ marks the end of the dependency's line.
CASES = {
    "hatch.toml": ("hatch.toml", '[envs.default]\ndependencies = ["new-dep"]@'),
    "setup.cfg": (
        "setup.cfg",
        (
            "[metadata]\n"
            "name = x\n"
            "[options]\n"
            "install_requires =\n"
            "    flask\n"
            "    # old\n"
            "    new-dep>=1@"
        ),
    ),
    "setup.cfg, one line": (
        "setup.cfg",
        "[options]\nsetup-requires = flask; new-dep; os_name == 'nt'@",
    ),
    "setup.cfg, extra": (
        "setup.cfg",
        "[options.extras_require]\na = flask\nb =\n  %(a)s\n  new-dep@",
    ),
    "setup.py": (
        "setup.py",
        SETUP + 'setup(\n    install_requires=[\n        "flask",\n        "new-dep",@\n    ],\n)',
    ),
    "setup.py, names": (
        "setup.py",
        SETUP + 'A = ["flask"]\nB: list = ["new-dep"]@\nsetup(extras_require={"a": A + B})',
    ),
    "setup.py, keywords": (
        "setup.py",
        SETUP + 'ARGS = dict(setup_requires="new-dep")@\nsetup(**ARGS)',
    ),
    "Pipfile": (
        "Pipfile",
        (
            "[[source]]\n"
            'name = "x"\n'
            "[packages]\n"
            'e1 = {path = "."}\n'
            "[docs]\n"
            'New_Dep = "*"@\n'
            "[scripts]\n"
            'a = "b"'
        ),
    ),
    "script": ("tools/sync.py", SCRIPT),
    "conda": (
        "environment-dev.yaml",
        "channels: [a]\ndependencies:\n  - python>=3.11\n  - conda-forge::new-dep=1.2=h1@",
    ),
    "conda, pip": (
        "environment.yml",
        "dependencies:\n- pip\n- pip:\n  - -e .\n  - flask\n  - new-dep[x]@",
    ),
    "npm": (
        "web/package.json",
        (
            "{\n"
            '"scripts": {"new-dep": "x"},\n'
            '"devDependencies": {\n'
            '"new-dep": "1",@\n'
            '"b": "workspace:*"}}'
        ),
    ),
    "npm, alias": (
        "package.json",
        '{"a": [{"b": "{"}],\n"peerDependencies": {"x": "npm:new-dep@1"}}@',
    ),
    "composer": (
        "composer.json",
        '{"require": {"php": "8", "ext-x": "*",\n"acme/new-dep": "1"}, "require-dev": []}@',
    ),
    "cargo": (
        "Cargo.toml",
        '[dependencies]\na.workspace = true\n[build-dependencies.b]@\npackage = "new-dep"',
    ),
    "cargo, workspace": ("Cargo.toml", '[workspace.dependencies]\nnew-dep = "1"@'),
    "go": (
        "go.mod",
        (
            "module a\n"
            "require (\n"
            "\ta.io/b v1 // indirect; x\n"
            "\ta.io/new-dep v1@\n"
            ")\n"
            "replace (\n"
            "\tc => d v1\n"
            ")"
        ),
    ),
    "go, one line": ("go.mod", 'module a\nrequire "a.io/new-dep" v1.0.0@'),
    "Gemfile": (
        "Gemfile",
        (
            "gemspec\n"
            "=begin\n"
            "gem 'old'\n"
            "=end\n"
            "gem 'own', path: 'x'\n"
            "group :a do\n"
            '  gem("new-dep")@\n'
            "end"
        ),
    ),
}
EXPORT = "".join(f'{name}==1 ; python_version >= "3.9"\n' for name in "abc")
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16"]


def marked(text, comment=""):
    """The text with a comment at its mark, and the mark's line."""
    head, _, tail = text.rpartition("@")
    return head + comment + tail + "\n", head.count("\n") + 1


def new_names(result):
    return [
        (f.path, f.line, f.symbol.rpartition("/")[2]) for f in result.findings if f.tag == "dep"
    ]


@pytest.mark.parametrize(("path", "text"), CASES.values(), ids=CASES)
def test_however_it_is_saved(project, path, text):
    text, line = marked(text)
    encodings = ENCODINGS
    if path == "tools/sync.py":
        encodings = ENCODINGS[:2]  # Python itself cannot read UTF-16
    saved = [(text.replace("\n", "\r\n").encode(name), 0) for name in encodings]
    saved.append((b"\n\n" + text.encode(), 2))
    for data, shift in saved:
        result = project.judge({path: data})
        assert (new_names(result), result.skipped) == ([(path, line + shift, "new-dep")], ())
    assert new_names(project.judge({path: None, path.upper(): text.encode()})) == [
        (path.upper(), line, "new-dep")
    ]


@pytest.mark.parametrize(
    "name", [name for name, (path, _) in CASES.items() if not path.endswith(".json")]
)
def test_ignore_comment(project, name):
    path, text = CASES[name]
    result = project.judge(
        {path: marked(text, f"  {'//' if path == 'go.mod' else '#'} ratchet-ignore: why")[0]}
    )
    assert (result.findings, [waived.reason for waived in result.waived], len(result.notes)) == (
        (),
        ["why"],
        1,
    )


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("setup.cfg", "[options]\ninstall_requires =\n  flask\n  a b\n", 4),
        ("setup.cfg", "[options]\nnonsense\n", 2),
        ("setup.py", SETUP + "setup(\n", 2),
        ("Pipfile", "[packages]\na = \n", 2),
        ("a.py", "# /// script\n# dependencies = 1\n# ///\n", 2),
        ("environment.yml", "name: a\ndependencies: [a\nb: c\n", 3),
        ("environment.yml", "name: a\ndependencies: a\n", 2),
        ("package.json", '{\n"dependencies": {a}}', 2),
        ("composer.json", '{\n"require": "a"}', 2),
        ("Cargo.toml", "\ndependencies = 1\n", 2),
        ("go.mod", "module a\nrequires b v1\n", 2),
        ("requirements.txt", "flask\n- requests\n", 2),
        ("environment.yml", "dependencies:\n- pandas: 2\n", 2),
        ("Gemfile", "gem 'a'\n<<<<<<< HEAD\n", 2),
        ("go.mod", "module a\nrequire b\n", 2),
        ("go.mod", 'module a\nrequire "" v1\n', 2),
        ("go.mod", "module a\nrequire (\n", 2),
    ],
)
def test_malformed(project, path, text, line):
    result = project.judge({path: text.encode()}, mode="strict")
    [skipped] = result.skipped
    assert result.blocked and skipped.path == path and f"line {line}" in skipped.reason


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("setup.py", SETUP + 'setup(install_requires=["new-dep", *read("x")])'),
        ("setup.py", SETUP + 'A = ["new-dep"]\nA += more()\nsetup(install_requires=A)'),
        (
            "setup.py",
            SETUP + 'A = []\nA = ["other"]\nsetup(install_requires=["new-dep"], setup_requires=A)',
        ),
        ("setup.py", SETUP + 'setup(install_requires=["new-dep"], **more)'),
        ("setup.py", SETUP + 'V = "1"\nsetup(install_requires=["a" + ">=" + V, "new-dep"])'),
        ("Gemfile", "gem 'new-dep'\neval_gemfile more"),
        ("Gemfile", "gem 'new-dep'\nNAMES.each { |name| gem name }"),
    ],
)
def test_what_is_computed_is_skipped_and_the_literals_are_judged(project, path, text):
    result = project.judge({path: text})
    assert [name for *_, name in new_names(result)] == ["new-dep"]
    assert "never run" in result.skipped[0].reason


@pytest.mark.parametrize(
    "pointer",
    [
        {"setup.cfg": "[options]\ninstall_requires = file: deps.list"},
        {
            "api/pyproject.toml": (
                '[tool.setuptools.dynamic]\ndependencies = {file = ["../deps.list"]}'
            )
        },
        {"environment.yml": "dependencies:\n- pip: [-r deps.list]"},
    ],
)
def test_file_that_a_manifest_points_to(project, pointer):
    project.commit({**pointer, "deps.list": "flask\n"})
    assert new_names(project.judge({"deps.list": "flask\nnew-dep\n"})) == [
        ("deps.list", 2, "new-dep")
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"setup.py": SETUP + 'setup(install_requires=["a"])'}, {"requirements.txt": "A"}),
        ({"tools/a.py": marked(SCRIPT)[0]}, {"requirements.txt": "new-dep"}),
        ({"environment.yml": "dependencies: [numpy]"}, {"requirements.txt": "numpy"}),
        ({"go.mod": "require a.io/b v1.0.0"}, {"go.mod": "require a.io/b/v2 v2.0.0"}),
        ({"Cargo.toml": 'dependencies.a_b = "1"'}, {"Cargo.toml": 'dev-dependencies.a-b = "2"'}),
        (
            {"ui/package.json": '{"name": "@x/ui"}'},
            {"package.json": '{"dependencies": {"@x/ui": "*"}}'},
        ),
        (
            {"core/setup.py": SETUP + 'setup(name="core")'},
            {"requirements.txt": "-e ./core#egg=core"},
        ),
        (
            {},
            {
                "requirements.txt": "-c requirements/pins.txt",
                "requirements/pins.txt": "a<2",
                "constraints.txt": "b",
            },
        ),
        ({}, {"requirements/README.txt": "Install these with pip."}),
        ({}, {"requirements.txt": "# This file was autogenerated by uv\nidna==3\n"}),
        ({"poetry.lock": ""}, {"requirements.txt": EXPORT}),
        (
            {},
            {
                "requirements.txt": '-e ".[dev]"\n-e local',
                "docs/requirements/login.txt": "Users can log in.",
            },
        ),
        (
            {},
            {
                "config/env.yml": "{{ if }}: [",
                "package.json": '{"dependencies": {"//": "a remark"}}',
            },
        ),
        ({}, {"Gemfile": 'gem "a",\n  path: "a"\npath "engines" do\n  gem "b"\nend\n'}),
        (
            {},
            {
                "shop/a.py": f'"""\n{marked(SCRIPT)[0]}"""\n',
                "shop/b.py": '# /// script\n# dependencies = ["a"]\n',
            },
        ),
    ],
)
def test_nothing_new(project, before, after):
    project.commit(before)
    result = project.judge(after)
    assert (found(result), result.skipped) == ([], ())


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        ({}, {"requirements.txt": EXPORT}, "abc"),
        ({}, {"requirements.txt": "a==1  # via Docker"}, "a"),
        ({}, {"requirements/license-check.txt": "git+https://example.com/x#egg=a-1.0"}, "a"),
        (
            {},
            {"bin/tool": '#!/usr/bin/env -S uv run\n# /// script\n# dependencies = ["a"]\n# ///\n'},
            "a",
        ),
        ({}, {"hatch.toml": 'envs.x.dependencies = ["a=={matrix:a}"]'}, "a"),
        ({"examples/a/pyproject.toml": 'project.name = "a"'}, {"requirements.txt": "a"}, "a"),
        (
            {"setup.py": SETUP + 'setup(keywords=["a"], extras_require=more())'},
            {
                "setup.py": SETUP
                + 'setup(keywords=["a"], extras_require=more(), install_requires=["a"])'
            },
            "a",
        ),
    ],
)
def test_nothing_hides_a_new_dependency(project, before, after, names):
    project.commit(before)
    assert [name for *_, name in new_names(project.judge(after))] == list(names)


def test_ecosystems_are_apart(project):
    assert new_names(project.judge({"package.json": '{"dependencies": {"flask": "1"}}'})) == [
        ("package.json", 1, "flask")
    ]


def test_a_module_that_is_only_named_setup_is_source(project):
    assert found(project.judge({"shop/setup.py": WRAPPER})) == ["wrapper shop/setup.py:4 _net"]

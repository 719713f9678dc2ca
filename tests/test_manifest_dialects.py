"""What each parser reads from files as tools and people write them."""

import pytest

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.formats import format_of
from ratchet_gate.manifests.parsing import parse

CONDA = "dependencies:\n"
GO = "module a.io/own\nrequire a.io/lint v1 // indirect\nrequire a.io/lint/x v1 // indirect\n"
SETUP = "from setuptools import setup\n"


class OneFile:
    def __init__(self, text):
        self.data = text.encode()

    def read(self, _path):
        return self.data


def read(path, text):
    snapshot = OneFile(text)
    file_format = format_of(path, snapshot)
    return file_format and parse(snapshot.data, file_format)


def names(dependencies):
    return " ".join(sorted(dependency.name for dependency in dependencies))


# The path, the text, and the dependencies.
READ_IN_FULL = [
    (
        "environment.yml",
        CONDA + "- sel(win): a\n- sel(osx): [b]\n- c  # [linux]\n- __cuda",
        "a b c",
    ),
    ("environment.yml", CONDA + "- a={{ v }}\n- https://x.example/b-c-1.2-py_0.conda", "a b-c"),
    ("ci/deps/py311.yaml", CONDA + "- python=3.11\n- a", "a python"),
    ("requirements.txt", "a=1.2=h1_0\nb=1\nc 1.* py_0\nforge::d\ne==1=py_0", "a b c d e"),
    ("requirements.txt", "@EXPLICIT\nhttps://x.example/noarch/a-b-1.2-py_0.tar.bz2#0f", "a-b"),
    ("requirements.txt", "a>=1.*\nb=={{ v }}\nc==${V}\nd==@V@\ne==%(v)s", "a b c d e"),
    ("requirements.txt", "a @ file:///tmp/build/a_1/work\n./wheels/b-1-py3-none-any.whl", "a b"),
    ("requirements.txt", "a @ ./a\n-e ./b#egg=b\nc @ file:c\n-e file:///${PROJECT_ROOT}/d", ""),
    ("requirements.txt", "git [platform:dpkg]\ncurl", ""),
    ("requirements-ubuntu.txt", "a==1", "a"),
    ("requirements-system-tests.txt", "a", "a"),
    ("requirements-build-system.txt", "a", "a"),
    ("system/requirements.txt", "a", "a"),
    ("hatch.toml", 'envs.x.dependencies = ["a{env:S:>=5}", "b @ {root:uri}/b"]', "a"),
    ("hatch.toml", 'env.requires = ["a"]\nbuild.hooks.h.dependencies = ["b"]', "a b"),
    ("hatch.toml", '[build.targets.t]\ndependencies = ["a"]\nhooks.h.dependencies = ["b"]', "a b"),
    ("hatch.toml", 'envs.x.overrides.matrix.y.set-dependencies = ["a", {value = "b"}]', "a b"),
    ("hatch.toml", 'metadata.hooks.h.optional-dependencies.x = ["a=={{ version }}"]', "a"),
    ("hatch.toml", 'envs.x.dependencies = ["a", "b"]\nsources.b = "./b"', "a"),
    ("pixi.toml", 'feature.f.target.win.host-dependencies.a = "*"\nenvironments.e = ["f"]', "a"),
    ("pixi.toml", 'dependencies.a.path = "a"\npypi-dependencies = {b = "*", c.path = "."}', "b"),
    ("pixi.toml", '[package]\nbuild.backend.name = "a"\nrun-dependencies."if(x)".b = "*"', "a b"),
    ("pixi.toml", 'feature.dependencies.tasks.a = "b"\nconstraints.c = "<2"', ""),
    ("pyproject.toml", 'project.dependencies = ["a"]\ntool.poetry.dependencies.b = "1"', "a b"),
    ("pyproject.toml", 'project.dependencies = ["a"]\ntool.poetry.dependencies.a.path = "a"', ""),
    ("pyproject.toml", 'project.dependencies = ["a"]\ntool.uv.sources.a.workspace = true', ""),
    ("pyproject.toml", 'tool.uv.extra-build-dependencies.x = ["a", {requirement = "b"}]', "a b"),
    ("pyproject.toml", 'tool.poetry.dependencies.a.path = "a-1.tar.gz"', "a"),
    ("pyproject.toml", 'tool.flit.metadata.requires = ["a (>=1)"]', "a"),
    ("setup.py", SETUP + 'setup(tests_require=["a"])', "a"),
    ("package.json", '{/* } */"dependencies": {\n"a": "https://x.example/a", // b\n},}', "a"),
    ("package.json", '{"dependencies": {"a": "npm:^1", "x": "npm:@s/b", "c": "../c"}}', "@s/b a"),
    ("Cargo.toml", 'dependencies.a = {path = "../a", version = "1"}', ""),
    ("go.mod", GO + "tool (\na.io/lint/x/cmd\na.io/own/cmd\ncmd/vet\n)", "a.io/lint/x"),
    ("go.mod", "require a.io/b v1\nreplace a.io/b v1 => ./b", ""),
    ("a.gemspec", "s.add_runtime_dependency(%q<a>.freeze)\ns.add_dependency 'b', '> 1'", "a b"),
    ("a.gemspec", "Gem::Specification.new do |gem|\ngem.add_development_dependency 'a'\nend", "a"),
    ("Gemfile.next", "if x then gem 'a' else gem 'b' end\nplugin 'c'\ngem = 1", "a b c"),
    ("gems.rb", "gem 'a'", "a"),
    ("gemfiles/old.gemfile", "gem 'a'", "a"),
]
READ_IN_PART = [
    pytest.param("requirements.txt", "a\n" + "b-1" * 2000, "a", id="too long"),
    ("requirements.txt", "{% if x %}a{% endif %}\n{{ more }}\nb", "a b"),
    ("requirements.txt", "${PACKAGE}\nplugin-{matrix:x}\na", "a"),
    ("environment.yml", CONDA + "{% if x %}\n- a\n{% endif %}\n- {{ more }}\n- b-{{ x }}", "a"),
    ("pyproject.toml", '[project]\nversion = {{ v }}\ndependencies = ["a", "{{ b }}"]', "a"),
    ("pyproject.toml", "{% if x %}\na = 1\n{% else %}\na = 2\n{% endif %}", ""),
    (
        "pyproject.toml",
        'project.dynamic = ["dependencies"]\n[tool.hatch.metadata.hooks.custom]',
        "",
    ),
    ("package.json", '{"dependencies": {<% if (x) { %>"a": "1",<% } %>"<%= b %>": "1"}}', "a"),
    ("Cargo.toml", '[dependencies]\n{{crate}} = "1"\na = "1"', "a"),
    ("a.gemspec", "s.add_dependency name\ns.add_dependency 'b-' + x\ns.add_dependency 'a'", "a"),
]


@pytest.mark.parametrize(("path", "text", "expected"), READ_IN_FULL)
def test_read_in_full(path, text, expected):
    manifest = read(path, text)
    assert (names(manifest.dependencies), manifest.unchecked, manifest.faults) == (expected, [], [])


@pytest.mark.parametrize(("path", "text", "expected"), READ_IN_PART)
def test_read_in_part(path, text, expected):
    manifest = read(path, text)
    assert (names(manifest.dependencies), manifest.faults) == (expected, [])
    assert manifest.unchecked


def test_a_variable_in_a_broken_file_makes_no_template():
    with pytest.raises(UnreadableError):
        read("package.json", '{"scripts": {"a": "echo ${HOME}"}')


@pytest.mark.parametrize(
    "path",
    [
        "requirements_apt.txt",
        "requirements/system/base.txt",
        "deb-requirements.txt",
        "Gemfile.lock",
        "lib/gems.rb",
        "envs/prod.yaml",
    ],
)
def test_no_manifest(path):
    assert read(path, "git\nlibpq-dev\n") is None


@pytest.mark.parametrize(
    ("header", "is_export"),
    [
        ("#\n# This file is autogenerated by pip-compile with Python 3.12", True),
        ("# This file is @generated by PDM.", True),
        ("-i https://x.example\n\n# These requirements were autogenerated by pipenv", True),
        ("# generated by rye", True),
        ("# Copyright us\n\n# Exported with:\n#   poetry export", True),
        ("# Do not edit: this file is generated from the lock", True),
        ("b\n## The following requirements were added by pip freeze:", True),
        ("# Reports are generated by weasyprint. Install with uv.", False),
        ("# Auto-generated docs need these", False),
        ("# Created by Ops\n# Install with uv", False),
        ("# requirements.txt is generated from this file by pip-compile", False),
    ],
)
def test_header_of_an_export(header, is_export):
    assert names(read("requirements.txt", f"{header}\na==1\n").exported) == "a" * is_export


@pytest.mark.parametrize(
    ("call", "included"),
    [
        ('eval_gemfile "a/b.rb" if ENV["X"]', "a/b.rb"),
        ('eval File.read(File.join(__dir__, "a", "b")), binding', "a/b"),
        ('eval_gemfile File.expand_path("../a", __FILE__)', "a"),
        ('eval_gemfile("#{__dir__}/a")', "./a"),
    ],
)
def test_what_a_gemfile_includes(call, included):
    assert read("Gemfile", call).includes == [included]


def test_the_build_of_python_is_no_version():
    assert read("environment.yml", CONDA + "- python=3.8.5=h955ad1f_0").lowest_python == (3, 8)

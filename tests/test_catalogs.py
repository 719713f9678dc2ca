"""What a package.json installs through a catalog of pnpm's."""

import json

import pytest
from scratch import found

APP = "apps/web/package.json"
WORKSPACE = "pnpm-workspace.yaml"
ALIAS = "catalog:\n  foo: npm:other@1\n"


def app(**dependencies):
    return {APP: json.dumps({"dependencies": dependencies})}


@pytest.mark.parametrize(
    ("version", "workspace"),
    [
        ("catalog:", ALIAS),
        ("catalog:default", ALIAS),
        ("catalog:", "catalogs:\n  default: {foo: 'npm:other@1'}\n"),
        ("catalog:18", "catalog: {foo: ^1}\ncatalogs:\n  18: {foo: 'npm:other@1'}\n"),
        ("catalog:", "shared: &shared {foo: 'npm:other@1'}\ncatalog:\n  <<: *shared\n"),
        ("catalog:", ALIAS.replace("\n", "\r\n").encode("utf-16")),
    ],
)
def test_an_alias_that_moves_into_a_catalog_and_out_adds_nothing(project, version, workspace):
    project.commit(app(foo="npm:other@1"))
    result = project.judge(app(foo=version) | {WORKSPACE: workspace})
    assert not result.findings and not result.skipped and not result.notes
    project.commit()
    assert not project.judge(app(foo="npm:other@1") | {WORKSPACE: None}).findings


@pytest.mark.parametrize(
    ("entries", "new"),
    [
        ("foo: npm:@scope/third@2", ["@scope/third"]),
        ("foo: ^1", ["foo"]),
        ("foo: 1.2", ["foo"]),
        ("foo: npm:other@2", []),
        ("foo: npm:known@1", []),
        ("foo: workspace:*", []),
        ("foo: npm:other@1\n  unused: npm:third@1", []),
    ],
)
def test_an_edit_of_the_catalog_alone(project, entries, new):
    project.commit(app(foo="catalog:", known="1") | {WORKSPACE: ALIAS})
    result = project.judge({WORKSPACE: f"catalog:\n  {entries}\n"})
    assert found(result) == [f"dep {APP}:1 {name}" for name in new]


def test_the_first_use_of_an_entry_in_the_nearest_workspace(project):
    project.commit({WORKSPACE: ALIAS.replace("other", "outer"), f"apps/{WORKSPACE}": ALIAS})
    assert found(project.judge(app(foo="catalog:"))) == [f"dep {APP}:1 other"]


@pytest.mark.parametrize("workspace", [{}, {WORKSPACE: ""}, {WORKSPACE: "catalog:\ncatalogs:\n"}])
def test_without_an_entry_a_package_has_its_own_name(project, workspace):
    result = project.judge(app(foo="catalog:") | workspace)
    assert (found(result), result.skipped) == ([f"dep {APP}:1 foo"], ())


@pytest.mark.parametrize("broken", ["catalog: [\n", "catalog: [foo]\n", "catalogs: {a: b}\n", "a"])
def test_a_workspace_that_cannot_be_read_is_named(project, broken):
    project.commit(app(foo="catalog:") | {WORKSPACE: ALIAS})
    result = project.judge({WORKSPACE: broken}, mode="strict")
    assert [each.path for each in result.skipped] == [WORKSPACE]
    assert result.blocked and not result.findings
    project.commit()

    result = project.judge(app(foo="catalog:", bar="catalog:", new="1"))
    [skipped] = result.skipped
    assert skipped.path == APP and WORKSPACE in skipped.reason
    assert found(result) == [f"dep {APP}:1 new"]


@pytest.mark.parametrize("mended", [{WORKSPACE: ALIAS}, app(foo="^1")])
def test_what_an_unreadable_workspace_hid_is_not_new(project, mended):
    project.commit(app(foo="catalog:") | {WORKSPACE: ALIAS + "[\n"})
    result = project.judge(mended)
    assert not result.findings and "unchecked place" in result.notes[0]


def test_native_judges_the_real_package(project):
    project.commit(app(pad="catalog:") | {WORKSPACE: "catalog: {pad: 'npm:left-pad@1'}\n"})
    assert found(project.check(scope="all"), "native") == [f"native {APP}:1 left-pad"]

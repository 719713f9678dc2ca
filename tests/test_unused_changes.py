"""`unused` from one commit to the next, and beside other tags, waivers and the agent hook."""

import pytest
from scratch import found
from test_hook import edit, send

pytestmark = pytest.mark.usefixtures("every_tag")

HELPERS = """\
SEPARATOR = "-"


def slug(title):
    return SEPARATOR.join(title.split())


def heading(title):
    return title.upper()
"""
USER = "from shop.text import heading, slug\n\nprint(heading('a'))\nprint(slug('a b'))\n"
GUARDED = """\
def _first(names):
    if not names:
        return None
    return names[0] if names else ""


print()
"""
ORPHANS = ["unused shop/text.py:1 SEPARATOR", "unused shop/text.py:4 slug"]


@pytest.fixture
def used(project):
    project.commit({"shop/text.py": HELPERS, "run.py": USER})
    return project


def test_the_last_use_goes(used):
    result = used.judge({"run.py": "from shop.text import heading\n\nprint(heading('a'))\n"})
    assert sorted(found(result)) == ORPHANS


@pytest.mark.parametrize("now", ["slug = 1", "pass  # text.slug(1)", "print('no slug here')"])
def test_the_last_use_goes_and_its_word_stays(project, now):
    user = "from shop import text\n\n\ndef main():\n    {}\n    text.heading(1)\n\n\nmain()\n"
    project.commit({"shop/text.py": HELPERS, "run.py": user.format("slug = text.slug(1)")})
    assert sorted(found(project.judge({"run.py": user.format(now)}))) == ORPHANS


def test_the_last_use_of_an_alias_goes(project):
    user = "from shop.text import heading, slug as short\n\nprint(heading(1))\n"
    project.commit({"shop/text.py": HELPERS, "run.py": user + "print(short(1))\n"})
    assert sorted(found(project.judge({"run.py": user}))) == ORPHANS


def test_the_only_user_is_deleted(used):
    assert found(used.judge({"run.py": None})) == ["unused shop/text.py:1 <module>"]


def test_a_use_that_moves_orphans_nothing(used):
    assert found(used.judge({"run.py": None, "tools/start.py": USER + "print(1)\n"})) == []


def test_old_unused_code_stays_quiet_until_an_audit(used):
    used.commit({"run.py": USER.replace("print(slug('a b'))\n", "")})
    assert found(used.judge({"shop/text.py": HELPERS.replace("split()", "split(' ')")})) == []
    assert set(ORPHANS) <= set(found(used.check(scope="all")))


def test_a_new_use_resolves_it(used):
    used.commit({"shop/a.py": "def _late():\n    return 1\n\n\nprint()\n"})
    result = used.judge({"shop/a.py": "print()\n"})
    assert [finding.symbol for finding in result.resolved] == ["_late"]


def test_it_hides_what_is_inside(project):
    assert found(project.judge({"shop/a.py": GUARDED})) == ["unused shop/a.py:1 _first"]


def test_it_hides_nothing_once_it_is_waived(project):
    result = project.judge({"shop/a.py": "# ratchet-ignore[unused]: needed soon\n" + GUARDED})
    assert found(result) == ["defensive shop/a.py:5 _first"]


def test_a_baseline_accepts_what_is_hidden_too(project):
    project.commit({"shop/a.py": GUARDED})
    assert project.gate("baseline").returncode == 0
    project.commit()
    assert found(project.check(scope="all")) == []
    assert project.gate("baseline", "--check").returncode == 0


def test_an_agent_hears_of_it_only_when_it_stops(project):
    project.write({"shop/a.py": GUARDED})
    after_edit = str(edit(project, "shop/a.py"))
    assert "defensive (" in after_edit and "unused (" not in after_edit
    at_stop = str(send(project.root, "Stop"))
    assert "unused (" in at_stop and "defensive (" not in at_stop


def test_a_large_file_that_a_partial_clone_lacks_is_not_read(project):
    project.commit({"data.yml": "x" * 300_000})
    project.commit({"shop/a.py": "def slug():\n    return 1\n\n\nprint()\n"})
    blob = project.git("rev-parse", "HEAD:data.yml")
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert found(project.check(base="HEAD^", head="HEAD")) == ["unused shop/a.py:1 slug"]

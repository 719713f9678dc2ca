"""Python with a shebang and no suffix is checked like any other."""

import pytest
from programs import fix, fixed
from scratch import WRAPPER, found

SCRIPT = f"{WRAPPER}\n\nprint(_net(119, 19))\n"


@pytest.mark.parametrize(
    "shebang",
    [
        "#!/usr/bin/env python3",
        "#! /opt/tools/bin/python3.12 -u\r",
        "\ufeff#!/usr/bin/pypy",
        "#!/usr/bin/env -S uv run --script",
    ],
)
def test_a_script_is_judged_and_fixed(project, shebang):
    project.stage({"tools.d/net": f"{shebang}\n{SCRIPT}"})
    assert (
        found(project.check())
        == found(project.check(scope="all"))
        == ["wrapper tools.d/net:5 _net"]
    )
    assert fixed(fix(project)) == ["_net"] and "net_price(119, 19)" in project.read("tools.d/net")


@pytest.mark.parametrize(
    "first_line", ["#!/usr/bin/env -S uv run bash", "#!/opt/python/bin/node", "# python"]
)
def test_no_other_file_is_taken_for_python(project, first_line):
    result = project.judge({"bin/net": f"{first_line}\n{SCRIPT}if then fi\n"})
    assert (found(result), result.skipped) == ([], ())


@pytest.mark.parametrize("rest", ["def (:\n", "#" * 3_100_000], ids=["broken", "too large"])
def test_a_script_that_cannot_be_read_is_named(project, rest):
    result = project.judge({"bin/net": f"#!/usr/bin/env python\n{rest}"})
    assert [each.path for each in result.skipped] == ["bin/net"]


@pytest.mark.usefixtures("every_tag")
def test_a_script_uses_a_package_of_its_own_name_until_it_is_deleted(project):
    script = "#!/usr/bin/env python\nfrom shop.prices import net_price\n\nprint(net_price(1, 2))\n"
    result = project.judge(
        {"bin/shop": script + "\n\ndef _spare():\n    return 1\n"}, paths=["bin"]
    )
    assert found(result) == ["unused bin/shop:7 _spare"]
    project.commit({"bin/shop": script})
    assert found(project.check(scope="all")) == []
    assert found(project.judge({"bin/shop": None})) == ["unused shop/prices.py:1 net_price"]

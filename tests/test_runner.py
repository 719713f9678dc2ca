"""What the runner gives a detector, and what it makes of the answer."""

import pytest
from scratch import WRAPPER, found
from test_stdlib import ANY, function

from ratchet_gate import detectors
from ratchet_gate.detectors import wrapper
from ratchet_gate.python.cst import fragments


def factory(*bodies):
    nested = "".join(function(body).replace("f(", f"tool{n}(") for n, body in enumerate(bodies))
    return "def register(app):\n" + "".join(f"    {line}\n" for line in nested.splitlines())


@pytest.fixture
def broken_detector(monkeypatch):
    def rule(unit, facts):
        if unit.is_private:
            raise KeyError("odd")
        return ()

    monkeypatch.setattr(wrapper, "DETECTOR", wrapper.DETECTOR._replace(rule=rule))


def test_an_exception_in_a_detector_fails_a_test(project, broken_detector):
    with pytest.raises(KeyError):
        project.judge({"shop/cart.py": WRAPPER})


def test_for_users_it_skips_one_definition(project, broken_detector, monkeypatch):
    monkeypatch.delenv("RATCHET_DEBUG")
    result = project.judge({"shop/cart.py": WRAPPER + function(ANY)})
    [skipped] = result.skipped
    assert skipped.reason == "`_net` was not checked for wrapper: internal error KeyError('odd')"
    assert found(result) == ["stdlib shop/cart.py:7 f"]


def test_an_edit_in_a_nested_function_does_not_parse_the_function_around_it(project, monkeypatch):
    bodies = [f"return items.part{number}(app)" for number in range(100)]
    project.commit({"shop/tools.py": factory(*bodies)})
    sizes = []
    parse = fragments.parse_module
    monkeypatch.setattr(
        fragments, "parse_module", lambda text: sizes.append(len(text)) or parse(text)
    )
    bodies[50] = ANY
    result = project.judge({"shop/tools.py": factory(*bodies)})
    assert found(result) == ["stdlib shop/tools.py:103 register"]
    assert 0 < max(sizes) < 200


def test_old_debt_in_a_nested_function_stays_quiet_when_it_moves(project):
    project.commit({"shop/tools.py": factory(ANY, "return 1")})
    assert found(project.judge({"shop/tools.py": factory("return 2", ANY)})) == []
    assert found(project.judge({"shop/tools.py": function(ANY)})) == []
    assert len(found(project.judge({"shop/tools.py": factory(ANY, ANY)}))) == 1


def test_old_debt_stays_quiet_in_a_nested_function_that_is_renamed_and_edited(project):
    project.commit({"shop/tools.py": factory(ANY)})
    edited = factory(ANY.replace("x > 2", "x.size > 3")).replace("tool0", "is_large")
    assert found(project.judge({"shop/tools.py": edited})) == []


def test_the_comparing_tags_are_those_whose_detectors_have_keys():
    every = [
        d for of_tests in (False, True) for d in detectors.code_detectors(detectors.TAGS, of_tests)
    ]
    with_keys = {each.tag for each in every if each.keys}
    assert with_keys == set(detectors.COMPARING_TAGS)

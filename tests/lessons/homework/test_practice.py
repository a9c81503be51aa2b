from dataclasses import replace

import pytest

from looplab.engine import InputError
from looplab.lessons.adam.exercises import EXERCISES
from looplab.lessons.kit.declare.exercise import printed
from looplab.lessons.practice.marking import mark
from tests.lessons.homework.student import solve
from tests.pages import link_of, open_page

QUESTION = EXERCISES[-1].practice(3)


def test_a_comma_with_two_readings_is_asked_about_unless_the_answer_is_whole():
    with pytest.raises(InputError, match=r"could be 1250 or 1\.250"):
        mark(QUESTION, "1,250")
    assert mark(replace(QUESTION, tolerance=0), "1,250").text.startswith(f"{printed(1250)} is not right")
    with pytest.raises(InputError, match="whole number"):
        mark(replace(QUESTION, tolerance=0), "2.5")


def test_a_wrong_sign_is_pointed_out():
    assert "check the signs" in mark(QUESTION, f"{-solve('adam', QUESTION):.3f}").text


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def check(app, value):
    app.text_input[0].set_value(f"{value:.3f}")
    press(app, "Check")


def test_a_student_is_told_their_mistake_and_then_gets_it_right_and_moves_on():
    app = open_page("practice", kind="adam", seed=3)
    (uncorrected,) = [each for each in QUESTION.mistakes if "bias correction" in each.text]
    check(app, solve("adam", QUESTION, mistake=uncorrected))
    assert "left out bias correction" in app.info[0].value
    assert not app.expander[0].proto.expanded
    check(app, solve("adam", QUESTION))
    assert "is right" in app.success[0].value
    assert app.expander[0].proto.expanded
    press(app, "New numbers")
    assert link_of(app)["kind"] == "adam"
    assert link_of(app)["seed"] != "3"
    assert not app.text_input[0].value
    assert not app.success
    assert not app.expander[0].proto.expanded


def test_a_bare_address_gets_a_seed_and_a_bad_kind_gets_a_notice():
    assert link_of(open_page("practice"))["seed"].isdigit()
    assert "kind=lion" in open_page("practice", kind="lion").warning[0].value

import pytest

from looplab.engine import InputError
from looplab.lessons.adam.exercises import EXERCISES
from looplab.lessons.practice.marking import mark, read_answer
from tests.lessons.homework.student import solve
from tests.pages import link_of, open_page

QUESTION = EXERCISES[-1].practice(3)


@pytest.mark.parametrize(
    ("text", "whole", "value"),
    [
        (" −0.125 ", False, -0.125),
        ("1,250", False, 1.25),
        ("-.5", False, -0.5),
        ("1,250", True, 1250),
        ("12 800", True, 12800),
        ("16.0", True, 16),
    ],
)
def test_a_number_is_read_as_it_was_meant(text, whole, value):
    assert read_answer(text, whole) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1/2", "1,2,3", "650 ms", "1_0", "2.5", "9" * 400])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="number"):
        read_answer(text, whole=True)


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

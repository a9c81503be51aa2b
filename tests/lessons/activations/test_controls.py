"""The activations lesson's controls, and its largest settings."""

import pytest

from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.views.catalogue import NAMES
from looplab.lessons.kit.declare.settings import from_link
from tests.lessons.activations.drawing import draw
from tests.pages import check_scene, link_of, open_page


def test_choosing_other_weights_drops_the_edits():
    app = open_page("activations", view="cell", w_f="0, 0, 0")
    app.selectbox(key="weights").set_value("counter").run()
    assert link_of(app) == {"view": "cell", "weights": "counter"}


@pytest.mark.parametrize("text", ["", "1, two", "nan", "1e999", "101", "<b>1</b>", "1 " * 201])
def test_typed_numbers_are_checked(text):
    settings, notices = from_link({"x": text}, LESSON.controls)
    assert len(notices) == 1
    assert not settings.given


@pytest.mark.parametrize("view", [view.key for view in LESSON.views])
@pytest.mark.parametrize("gate", ["SIGMOID", "AFFINE"])
def test_the_largest_settings_fit_the_budget(view, gate):
    largest = {
        "weights": "random",
        "units": 8,
        "steps": 200,
        "pads": 20,
        "peepholes": True,
        "signal": "noise",
    }
    scene = draw(view, **largest, gate=gate, cell="ELU", out="AFFINE", show=",".join(NAMES), probe=0.123)
    assert check_scene(scene) < 100_000

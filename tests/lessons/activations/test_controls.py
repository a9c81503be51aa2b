"""The activations lesson's controls, and its largest settings."""

import pytest

from looplab.lessons.activations import controls
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.views.catalogue import CURVE_NAMES
from looplab.lessons.activations.views.probed_curve import FEW
from looplab.lessons.kit.declare.settings import from_link
from tests.lessons.activations.drawing import draw, settings_of
from tests.pages import check_scene, link_of, open_page


def test_choosing_other_weights_drops_the_edits():
    app = open_page("activations", view="cell", w_f="0, 0, 0")
    app.selectbox(key="weights").set_value("counter").run()
    assert link_of(app) == {"view": "cell", "weights": "counter"}


@pytest.mark.parametrize(
    "text", ["", "1, two", "nan", "1e999", "101", "<b>1</b>", "1 " * 201, "0,5 0,7", "0,5, −0,7"]
)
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
    scene = draw(
        view, **largest, gate=gate, cell="ELU", out="AFFINE", show=",".join(CURVE_NAMES), probe=0.123
    )
    assert check_scene(scene) < 100_000


@pytest.mark.parametrize(
    "query",
    [
        {"weights": "ones", "gate": "AFFINE", "cell": "SIGMOID", "out": "SOFTPLUS", "cell_clip": 1},
        {"weights": "average", "gate": "ELU", "cell": "SIGMOID", "out": "LEAKY_RELU"},
    ],
)
def test_the_cell_fits_the_budget_when_its_numbers_are_huge_but_never_overflow(query):
    scene = draw("cell", **query, signal="noise", steps=200, pads=20, seed=34)
    assert len(scene.scrubber.values) == 220
    assert check_scene(scene, validate=False) < 100_000


@pytest.mark.parametrize("count", [FEW, FEW + 1, len(CURVE_NAMES)])
@pytest.mark.parametrize("layout", controls.LAYOUT.options)
def test_the_curves_fit_the_budget_when_used_as_gates(count, layout):
    show = ",".join(list(CURVE_NAMES)[:count])
    scene = draw("curves", second_chart="gate", layout=layout, show=show, probe=0.123)
    assert check_scene(scene, validate=False) < 100_000


@pytest.mark.parametrize("text", ["1,0,2", "1 0 2", "1, 0, 2", "1.0,0 2"])
def test_numbers_with_one_reading_are_taken(text):
    assert controls.setup_of(settings_of(signal="typed", x=text)).x == (1, 0, 2)


@pytest.mark.parametrize("view", ["backwards", "grid"])
def test_a_link_with_edited_weights_shows_the_edited_latch(view):
    assert draw(view, w_f="0, 0, 3").summary == draw(view, w_f="0, 0, 3", weights="latch").summary


@pytest.mark.parametrize(("query", "count"), [({}, 0), ({"layout": "all"}, 9), ({"show": ""}, 9)])
def test_every_drawn_function_offers_its_parameters(query, count):
    folded = [control for group in LESSON.view("curves").folds.values() for control in group]
    offered = [control.key for control in folded if control.applies(settings_of(**query))]
    assert sum(key.endswith(("alpha", "beta")) for key in offered) == count


def test_train_gets_all_that_it_can_use():
    app = open_page("activations", view="backwards", gate="ELU", units=6, seed=3)
    app.button(key="onward").click().run()
    carried = {"gate": "ELU", "forget_bias": "2", "hidden": "6", "seed": "3"}
    assert carried.items() <= link_of(app).items()

import re

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.lessons.adam.controls.optimizer import EPSILON, PRESET, recipe
from looplab.lessons.adam.controls.pins import PINS
from looplab.lessons.adam.controls.surface import LOSS, SURFACE, landscape
from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.adam.runs import recipe_run
from looplab.lessons.adam.snippets.python import snippets
from looplab.lessons.kit.declare.scene import on_frame
from looplab.lessons.kit.declare.settings import from_link
from tests.lessons.adam.by_hand import draw, link
from tests.pages import check_scene, open_page, summary_of
from tests.scenes import text_of

TABS = [view.key for view in LESSON.views if view.listed]


def run(**query):
    settings = link(**query)
    return recipe_run(landscape(settings), recipe(settings))


def arrives(**query):
    return run(**query).arrival(landscape(link(**query)).goal) is not None


def press(view, settings, label):
    (panel,) = (p for p in draw(view, settings).panels if f'data-click="{label}"' in getattr(p, "html", ""))
    return settings.but(panel.on_click(label))


def test_the_page_opens_on_a_run_that_arrives():
    assert summary_of(open_page("adam")).startswith("Adam arrived at the minimum")


@pytest.mark.parametrize("view", TABS)
@pytest.mark.parametrize("surface", SURFACE.options)
def test_the_longest_run_with_everything_on_stays_under_100_kb(view, surface):
    pins = {pin.key: f"lr:0.0{index + 1}" for index, pin in enumerate(PINS)}
    rivals = "sgd,momentum,nesterov,adagrad,rmsprop"
    scene = draw(
        view, surface=surface, steps=300, amsgrad=True, clip="norm", look="3d", baselines=rivals, **pins
    )
    assert check_scene(scene) < 95_000


@pytest.mark.parametrize("view", TABS)
def test_a_broken_run_says_what_broke_and_what_to_try(view):
    scene = draw(view, surface="saddle", precision="float16", gradients="0, 1")
    check_scene(scene)
    assert re.search("stopped at step 1: w₂? became .* To prevent this, ", scene.warning)


def test_a_broken_run_is_drawn_up_to_that_step():
    scene = draw("compare", baselines="sgd", sgd_lr=10)
    assert "SGD stopped at step 56: the loss overflowed" in scene.warning
    curves = {trace.get("name", "")[:3]: trace for trace in on_frame(scene.panels[1].data, 120, 121)}
    assert (len(curves["SGD"]["y"]), len(curves["Ada"]["y"])) == (56, 121)


def test_a_run_that_flies_off_leaves_the_map_in_its_true_direction():
    # The first step is 100 × (2.7, −72), from (−2.7, 1.2).
    trail = draw("compare", baselines="sgd", sgd_lr=100).panels[0].data[1]
    x, y = trail["x"].frames, trail["y"].frames
    assert x[1] / y[1] == pytest.approx(267.3 / -7198.8)
    assert np.isnan(x[2:]).all()


def test_a_preset_sets_all_four_choices_and_replaces_a_typed_epsilon():
    keras = recipe(link(epsilon=0.5).but({PRESET: "keras"}))
    assert (keras.epsilon, keras.epsilon_mode, keras.decay, keras.first_index) == (
        1e-7,
        "hat",
        "decoupled",
        0,
    )
    assert link(preset="keras", epsilon=0.5)[EPSILON] == 0.5


def test_the_rule_shows_the_first_step_worked_by_hand():
    # w₂ starts at 1.2 in a ravine of steepness 60.
    rule = text_of(draw("inside"), "Rule", 0)
    for line in ("= 72", "0.9 · 0 + 0.1 · (72) = 7.2", "0.001 · (72)² = 5.184", "1.2 + (−0.1) = 1.1"):
        assert line in rule
    assert "√(0.001)0.1 · 7.2" in text_of(draw("inside", preset="djl"), "Rule", 0)


def test_the_surface_menu_names_a_typed_loss_and_offers_one():
    assert link(loss="x^2")[SURFACE] == "typed"
    assert landscape(link(surface="typed")).formula == "x^2 + 10y^2"
    assert landscape(link(loss="x^2").but({SURFACE: "ravine"})).name == "ravine"


def test_a_link_with_a_surface_and_a_formula_shows_no_menu_that_names_the_wrong_one():
    both = link(surface="cliff", loss="x^2")
    assert landscape(both).formula == "x^2"
    assert not SURFACE.applies(both)
    assert "The formula takes the place of the surface" in draw("path", both).warning
    assert SURFACE.applies(both.but({LOSS: ""}))
    assert not draw("path", surface="typed", loss="x^2").warning


@pytest.mark.parametrize(
    ("text", "why"), [("(" * 500 + "x" + ")" * 500, "At character 201"), (" " * 201, "at most 200")]
)
def test_a_formula_that_is_too_long_is_refused(text, why):
    settings, (notice,) = from_link({"loss": text}, LESSON.controls)
    assert why in notice
    assert not settings.given


def test_the_rate_limit_on_a_saddle_promises_nothing():
    assert "no learning rate is safe" in draw("path", optimizer="sgd", loss="x^2-y^2").caption
    assert "saddle" not in draw("path", optimizer="sgd", loss="x^2+y^2").caption


def test_a_click_on_a_cell_loads_the_run_that_coloured_it():
    cells = draw("map", colour="steps").panels[0]
    assert np.shape(cells.data[1]["z"]) == (64, 64)
    loaded = link().but(cells.on_click(40 / 63, 12 / 63))
    assert f"arrived at the minimum in {cells.data[1]['z'][12, 40]:.0f} steps" in draw("path", loaded).summary


def test_the_map_needs_two_different_settings():
    check_scene(draw("map", across="beta1", steps=5))
    with pytest.raises(InputError, match="two different settings"):
        draw("map", across="lr", up="lr")


def test_a_click_on_the_surface_moves_the_start_and_a_new_surface_forgets_it():
    moved = link().but(draw("path").panels[0].on_click(1.2345, -0.5))
    assert landscape(moved).start == (1.23, -0.5)
    assert landscape(moved.but({SURFACE: "cliff"})).start == (-3.5, 2.2)


def test_a_pin_keeps_its_run_while_the_controls_move_on():
    pinned = press("path", link(beta1=0.5, preset="keras"), "Pin this run")
    later = link(lr=0.3, pin1=pinned[PINS[0]])
    kept = next(
        t for t in draw("path", later).panels[1].data if t.get("name", "").startswith("Pin 1: rate 0.1")
    )
    np.testing.assert_allclose(kept["y"].frames, run(beta1=0.5, preset="keras").loss, rtol=1e-6, atol=1e-30)
    assert not press("compare", later, "Pin 1: unpin")[PINS[0]]


def test_there_are_four_pins():
    settings = link()
    for _ in range(4):
        settings = press("path", settings, "Pin this run")
    assert "Pin this run" not in draw("path", settings).panels[-1].html
    assert len(draw("compare", settings).downloads) == 8


@pytest.mark.parametrize("text", ["lr", "lr:99", "lr:1:2", "surface:cliff", "<b>:1", ",", "beta1:nan"])
def test_a_bad_pin_in_a_link_is_named_and_dropped(text):
    settings, (notice,) = from_link({"pin1": text}, LESSON.controls)
    assert "pin1" in notice
    assert not settings[PINS[0]]


def test_a_baseline_starts_at_its_best_rate_and_can_be_made_to_diverge():
    assert "SGD steps against the gradient 0.032, its best reached" in text_of(draw("compare"), "Results")
    wild = link(sgd_lr=0.05)
    assert "SGD diverged" in draw("compare", wild).summary
    assert "diverged" not in draw("compare", press("compare", wild, "SGD: use the best, 0.032")).summary


@pytest.mark.parametrize("difference", ["tiny gradients", "weight decay", "a warm-up"])
def test_each_listed_difference_parts_the_frameworks(difference):
    def widest(settings):
        return max(trace["y"].frames.max() for trace in draw("compare", settings).panels[1].data)

    plain = link(against="frameworks")
    assert widest(plain) < 1e-5
    assert widest(press("compare", plain, difference)) > 0.05


def test_only_a_schedule_that_counts_from_0_wastes_a_step():
    assert "wasted" in draw("schedule", press("schedule", link(), "Warm up from 0")).summary
    assert "starts at 0.005" in draw("schedule", warm_up=20, preset="djl").summary


def test_clipping_by_element_turns_the_sample_and_djl_is_mentioned_under_its_preset():
    scene = draw("clipping")
    # atan(40 / 3) is 85.7°, and the corner lies at 45°.
    assert "(1, −1), which rotates it by 41°" in scene.summary
    assert "By norm (0.0748, −0.997) 0°" in text_of(scene, "Results")
    assert not scene.warning
    assert "DJL" in draw("path", clip="element", preset="djl").warning
    assert not draw("path", clip="norm", preset="djl").warning


def test_the_java_sets_what_djl_has_and_notes_what_it_lacks():
    settings = link(
        schedule="cosine", warm_up=5, weight_decay=0.1, decay="decoupled", amsgrad=True, clip="norm"
    )
    (java,) = (snippet for snippet in snippets(settings) if snippet.framework == "DJL")
    for call in ("AdamW.builder()", ".optWeightDecays(0.1f)", ".optWarmUpSteps(5)", ".getNewValue(t - 1)"):
        assert call in java.code
    for lack in ("AMSGrad", "clip by norm", "√(1 − β₂ᵗ)"):
        assert any(lack in note for note in java.notes)
    assert not next(snippet for snippet in snippets(link(preset="djl")) if snippet.framework == "DJL").notes

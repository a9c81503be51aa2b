"""A setting goes from Train to its lesson and comes back unchanged."""

import html
import re
from urllib.parse import parse_qsl

import hypothesis
import pytest

from looplab.lessons.adam.controls.optimizer import TO_TRAIN
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.settings import Settings, from_link
from looplab.lessons.train.controls import CORPUS, MODEL, PARTS, VECTORS, auto_lengths
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.plans import plan_of
from looplab.lessons.train.views.five_parts import FIVE, SHORT_NAMES, five_parts
from tests.pages import link_of, open_page
from tests.strategies import settings_of

TEXTS = {"corpus": "samples", "max_length": "9", "batch_size": "7"}
TIMERS = {"timer_ms": "20", "forward_ms": "1", "backward_ms": "2", "epoch_start_ms": "3", "epoch_end_ms": "4"}
ADAM = {"lr": "0.02", "beta1": "0.5", "beta2": "0.9", "epsilon": "0.001", "epsilon_mode": "hat"}
CNN = TEXTS | {"model": "cnn2d", "along_height": "false", "widths": "2,4"}


def read(link):
    settings, notices = from_link(link, COURSE["train"].controls)
    assert not notices
    return settings


def link_back(part, link):
    settings = read(link)
    cards = five_parts(plan_of(settings, chosen(settings)), None).html
    path, query = re.findall(r'href="(\w+)\?([^"]*)"', cards)[part]
    return path, dict(parse_qsl(html.unescape(query)))


@pytest.mark.parametrize(
    ("part", "link"),
    [
        (0, TEXTS | {"num_buckets": "3", "shuffle": "false"}),
        (1, CNN),
        (2, CNN),
        (2, {"gate": "HARD_SIGMOID", "cell": "ELU", "out": "SOFTSIGN", "forget_bias": "2.5"}),
        (2, {"model": "rnn", "cell": "RELU"}),
        (3, ADAM),
        (3, {"clip": "norm", "clip_at": "0.25", "weight_decay": "0.01", "decay": "decoupled"}),
        (3, {"optimizer": "sgd", "lr": "0.5", "clip": "element", "clip_at": "2", "weight_decay": "0.1"}),
        (
            3,
            {"schedule": "cosine", "max_updates": "250", "final": "0.1", "warm_up": "20", "first_index": "1"},
        ),
        (3, {"schedule": "cyclical", "peak": "2", "steps_up": "7", "cycle": "exp_range", "gamma": "0.9"}),
        (3, {"warm_up": "30", "warm_up_from": "0.2", "warm_up_mode": "constant"}),
        (3, {"optimizer": "nesterov", "lr": "0.03", "momentum": "0.7"}),
        (3, {"optimizer": "rmsprop", "lr": "0.03", "rho": "0.8", "epsilon": "0.001"}),
        (4, {"timer_ms": "0"}),
        (4, TIMERS | {"mode": "ADDITIVE"}),
    ],
)
def test_a_shared_setting_survives_the_trip(part, link):
    path, query = link_back(part, link)
    app = open_page(path, **query)
    assert not app.warning
    back = read(link_of(app.button(key="onward").click().run()))
    controls = [control for control in COURSE["train"].controls if control.key in link]
    assert {control.key: control.write(back[control]) for control in controls} == link


def test_the_layouts_lesson_gets_the_runs_sizes_and_filters():
    _, query = link_back(2, CNN | {"vector_size": "8", "hidden": "5"})
    assert query.items() >= (TEXTS | {"vector_size": "8", "filters": "5", "view": "network"}).items()


@hypothesis.settings(max_examples=40)
@hypothesis.given(settings_of([each for part in FIVE.values() for each in part if each is not VECTORS]))
def test_each_setting_of_a_part_reaches_a_lesson_or_is_said_to_stay_behind(settings):
    settings = settings.but({CORPUS: "negation"})
    plan = plan_of(settings, chosen(settings))
    cards = five_parts(plan, None).html
    arrived = {}
    for path, query in re.findall(r'href="(\w+)\?([^"]*)"', cards):
        link = dict(parse_qsl(html.unescape(query), keep_blank_values=True))
        controls = COURSE[path].controls
        there, _ = from_link({key: text for key, text in link.items() if key != "view"}, controls)
        if path == "pacing":  # a key that the link leaves out would take that lesson's default
            assert all(there[each] == settings[each] for each in PARTS["Pacing"] if each.key in link)
            assert {each.key for each in PARTS["Pacing"]} == link.keys()
        arrived |= link
    arrived |= {"hidden": arrived["filters"]} if "filters" in arrived else {}
    arrived |= dict.fromkeys(each.key for each in auto_lengths(settings))  # Adam's defaults stand for these.
    behind = cards.partition("stay behind")[2]
    for control in (
        each for part in FIVE.values() for each in part if each in plan.values and each is not MODEL
    ):
        assert (control.key in arrived) != (SHORT_NAMES.get(control.key, control.label) in behind)
    assert arrived["rule"] == "equal_widths"


def test_the_layouts_lesson_is_told_that_there_is_no_mask():
    path, query = link_back(2, CNN | {"mask": "false"})
    there, notices = from_link({"mask": query["mask"]}, COURSE[path].controls)
    assert (there.given, notices) == ({"mask": False}, [])


def test_a_presets_kind_of_decay_comes_along_and_unused_settings_do_not():
    app = open_page("adam", preset="keras", weight_decay=0.1, clip_at=5).button(key="onward").click().run()
    assert link_of(app)["decay"] == "decoupled"
    assert not link_of(app).keys() & {"clip_at", "max_updates", "warm_up_from", "first_index"}


def test_a_setting_that_train_also_has_is_not_called_useless():
    app = open_page("pacing", seed=3).button(key="onward").click().run()
    assert "stayed behind on Pacing" in app.warning[0].value
    assert "no use" not in app.warning[0].value


def test_a_schedule_whose_length_nobody_chose_spans_the_run_on_train():
    carried = TO_TRAIN.more(Settings({"schedule": "cosine"}))
    assert "final" in carried
    assert "max_updates" not in carried
    assert TO_TRAIN.more(Settings({"schedule": "cosine", "max_updates": 120}))["max_updates"] == "120"

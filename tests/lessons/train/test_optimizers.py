from dataclasses import replace

import numpy as np
import pytest

from looplab.engine import train
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import EPOCHS, PARTS, optimizer_of
from looplab.lessons.train.runs.data import task
from looplab.lessons.train.views.compare import compare
from tests.lessons.train.made_up import plan, report, review
from tests.lessons.train.test_page import QUICK, press, runs_of
from tests.pages import open_page, summary_of

OWN = {
    "sgd": [],
    "momentum": ["momentum"],
    "nesterov": ["momentum"],
    "adagrad": ["epsilon"],
    "rmsprop": ["rho", "epsilon"],
    "adam": ["beta1", "beta2", "epsilon", "epsilon_mode"],
}


@pytest.mark.parametrize("name", OWN)
def test_each_optimizer_shows_its_own_settings_and_learns_at_its_default_rate(name):
    settings, split = Settings({"optimizer": name}), task("negation", 20, 4000)
    assert [c.key for c in PARTS["Optimizer"] if c.applies(settings)] == ["optimizer", "lr", *OWN[name]]
    run = train(split.train, split.test, "cnn1d", epochs=EPOCHS.default, optimizer=optimizer_of(settings))
    assert run.test_accuracy[-1] > 0.95


def test_the_link_offers_the_race_and_one_press_runs_it():
    app = open_page("train", **QUICK, view="compare", race="true", lr=0.02)
    assert "Start the race" in summary_of(app)
    assert "The finished runs end between" in summary_of(press(app, "start-race"))
    racers = [optimizer_of(entry.plan.settings) for entry in runs_of(app).entries]
    assert [type(each).__name__ for each in racers] == ["SGD", "SGD", "SGD", "AdaGrad", "RMSProp", "Adam"]
    assert [each.learning_rate for each in racers] == [1, 0.1, 0.1, 0.05, 0.015, 0.02]


def test_all_racers_get_as_many_epochs():
    start = replace(plan(), settings=Settings({"race": True}))
    assert [each.settings[EPOCHS] for each in start.racers()] == [24] * 6


def test_the_race_names_the_first_to_the_mark_and_leaves_out_a_diverged_run():
    def racer(letter, name, held):
        made = review(epochs=len(held), diverged="It broke." if len(held) < 3 else None)
        made.curves["test_accuracy"] = np.array(held)
        return report(made, letter=letter, given={"optimizer": name})

    held = [[0.99], [0.5, 0.5, 0.6], [0.5, 0.6, 0.9], [0.5, 0.7, 0.8], [0.69, 0.69, 0.8], [0.5, 0.8, 0.8]]
    scene = compare(list(map(racer, "ABCDEF", OWN, held)), plan())
    # Halfway from 52% to 90% is 71%, which rounds down to 70%.
    assert scene.summary.startswith(
        "First to 70%, in epoch 2: AdaGrad, Adam. The finished runs end between 60.0% and 90.0%."
    )
    assert scene.warning == "Run A is incomplete: diverged."

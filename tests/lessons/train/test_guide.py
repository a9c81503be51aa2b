"""The numbers that the guide quotes, and the runs that its steps start."""

import math

import pytest

from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import CLIP_AT, FORGET_BIAS, TEXT
from looplab.lessons.train.lesson import LESSON
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import history_of
from looplab.lessons.train.runs.plans import plan_of
from tests.guides import step
from tests.lessons.train.test_page import runs_of
from tests.pages import open_page, summary_of
from tests.scenes import number, table_of, trace


def trained(settings, seeds=1):
    settings = Settings(settings.given)
    data, runs = chosen(settings), history_of(settings)
    runs.start([plan_of(settings, data)], data, seeds)
    runs.wait(60)
    return runs.reports()[0], data.split(settings)


def test_the_steps_on_one_batch():
    assert table_of(step("train", 1).scene, 0)[3][:2] == ["dull film", "negative"]
    assert number(table_of(step("train", 1).scene, 0)[3][4]) > 0.5
    assert [row[0] for row in table_of(step("train", 3).scene, 0)[1:] if number(row[-1]) > 0] == ["not good"]
    # The gradient is the mean of (p − label) × x, with p = 1 / (1 + eˣ) at w = −1.
    texts = [(1, 1), (1.5, 1), (-1, 0), (0.5, 0)]
    moved = -1 - 2 * sum((1 / (1 + math.exp(x)) - label) * x for x, label in texts) / 4
    assert f"the rate is 2, and *w* moves from −1 to {moved:.2f}" in step("train", 4).text
    assert trace(step("train", 4).scene, 1, "after the update")["x"] == pytest.approx([moved])


def test_the_steps_on_an_epoch_and_on_held_out_texts():
    epoch, held_out = step("train", 5), step("train", 6)
    run, split = trained(epoch.settings)
    assert f"{len(split.train):,} training texts, in batches of up to 32" in epoch.text
    assert f"near {math.log(2):.2f}" in epoch.text
    assert run.review.curves["train_loss"][0] == pytest.approx(math.log(2), abs=0.02)
    assert "tens of thousands of weights" in epoch.text
    assert 20_000 < run.review.parameters < 100_000
    assert f"{len(split.test)} more texts" in held_out.text
    assert f"here {run.review.chance:.0%}" in held_out.text


def test_the_steps_on_overfitting_and_on_seeds():
    run, _ = trained(step("train", 7).settings, 3)
    curves = run.review.curves
    assert curves["train_loss"][-1] == curves["train_loss"].min()
    assert curves["train_accuracy"][-1] > 0.9 > 0.8 > curves["test_accuracy"][-1]
    assert curves["test_loss"][-1] > curves["test_loss"].min() + 0.1
    assert len(set(run.accuracies)) > 1
    assert run.accuracies == pytest.approx([0.71] * 3, abs=0.08)  # where the step points


def test_the_opening_model_beats_its_baseline_on_every_seed():
    run, _ = trained(Settings().but(LESSON.opening), 5)
    assert len(run.accuracies) == 5
    assert min(run.accuracies) > 0.95 > 0.6 > run.baseline


def test_sgd_has_learned_nothing_when_adam_has_finished():
    last = step("train", 10)
    adam, sgd = (trained(last.settings.but({OPTIMIZER: name}))[0].review for name in ("adam", "sgd"))
    assert f"and {sgd.epochs} epochs. Has it learned anything after {adam.epochs}," in last.text
    assert adam.curves["test_accuracy"][-1] > 0.95 > 0.6 > sgd.curves["test_accuracy"][adam.epochs - 1]


def test_each_step_starts_its_own_run():
    app = open_page("train", step=5)
    for place, said in (
        (5, "It overfits"),
        (8, "The seed alone moves run A"),
        (10, "The LSTM gets 100%"),
    ):
        app.query_params.clear()
        app.query_params["step"] = str(place)
        runs_of(app.run()).wait(60)
        assert said in summary_of(app.run())


def test_the_gradient_vanishes_and_then_reaches_the_cue_through_an_open_forget_gate():
    def reach(settings):
        settings = Settings(settings.given)
        data, runs = chosen(settings), history_of(settings)
        runs.start([plan_of(settings, data)], data)
        runs.wait(60)
        reading = runs.entries[0].read(settings[TEXT], None)
        return runs.reports()[0].review, reading.reach[-1], reading.words.index("red")

    settings = step("train", 11).settings
    run, sizes, cue = reach(settings)
    assert not run.beats_chance
    assert sizes[cue] < sizes[-1] / 10
    run, sizes, cue = reach(settings.but({FORGET_BIAS: 4.0}))
    assert run.accuracy > 0.95
    assert sizes[cue] > sizes[-1] / 2


def test_adam_still_learns_under_a_low_limit():
    settings = step("train", 13).settings
    usual, low = (trained(each)[0].review for each in (settings, settings.but({CLIP_AT: 0.01})))
    assert min(usual.accuracy, low.accuracy) > 0.95
    assert 0 < usual.clipped < low.clipped

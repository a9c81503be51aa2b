"""Each piece of advice is read from the page's own words and followed. The result must then improve."""

import re

import pytest

from looplab.engine import Corpus, InputError
from looplab.engine.reading import Report
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import RUN_CONTROLS
from looplab.lessons.train.runs.data import ChosenData, chosen
from looplab.lessons.train.runs.history import history_of
from looplab.lessons.train.runs.plans import cost_of, plan_of
from looplab.lessons.train.views import curves, mistakes, sentence
from tests.scenes import table_of, text_of

BY_LABEL = {control.label: control for control in RUN_CONTROLS}
FACTORS = {"lower": 0.1, "reduce": 0.1, "shorten": 0.01, "raise": 10}
SMALL = {"corpus": "negation", "epochs": 6}


def trained(given):
    settings = Settings(given)
    data, runs = chosen(settings), history_of(settings)
    runs.start([plan_of(settings, data)], data)
    runs.wait(60)
    return settings, runs.reports()[0].review


def ways_to_follow(advice, given):
    """The changes to the link that these words ask for, one for each way that they offer."""
    found = []
    for verb, noun in re.findall(r"(lower|raise|shorten) (the learning rate|the warm-up|ε)", advice.lower()):
        key = {"the learning rate": "lr", "the warm-up": "warm_up", "ε": "epsilon"}[noun]
        old = given[key]
        found.append({key: type(old)(old * FACTORS[verb]) or 1e-8 * (verb == "raise")})
    if clip := re.search(r"Clip it by (\w+) at ([\d.]+),", advice):
        found.append({"clip": clip[1], "clip_at": float(clip[2])})
    if back := re.search(r"Go back to (\w+) and (\w+)", advice):
        found.append({"gate": back[1].upper(), "cell": back[2].upper(), "out": back[2].upper()})
    if mask := re.search(r"Turn the mask (\w+),", advice):
        found.append({"mask": mask[1] == "on"})
    if decay := re.search(r"Turn the weight decay (\w+),", advice):
        found.append({"weight_decay": 0.0 if decay[1] == "off" else given["weight_decay"]})
    if schedule := re.search(r"Choose the (\w+) schedule", advice):
        found.append({"schedule": schedule[1]})
    return found


@pytest.mark.parametrize(
    ("given", "ways"),
    [
        ({"model": "cnn1d", "epsilon": 0.0}, 1),
        ({"model": "cnn1d", "optimizer": "sgd", "lr": 10.0}, 1),
        ({"gate": "RELU", "cell": "RELU", "out": "RELU", "forget_bias": 1.0, "lr": 0.02}, 1),
        ({"model": "rnn", "cell": "ELU", "optimizer": "sgd", "lr": 1.0, "epochs": 16}, 2),
        ({"model": "rnn", "pool": "last", "mask": False}, 1),
        ({"model": "rnn", "schedule": "inverse_sqrt"}, 1),
        ({"model": "rnn", "warm_up": 3000}, 1),
        ({"model": "rnn", "weight_decay": 0.01}, 1),
        ({"model": "rnn", "weight_decay": 0.01, "mask": False}, 1),  # These batches have no padding.
        ({"model": "rnn", "pool": "last", "mask": False, "num_buckets": 1}, 1),
    ],
    ids=str,
)
def test_each_way_that_a_warning_offers_mends_the_run(given, ways):
    settings, before = trained(SMALL | given)
    offered = ways_to_follow(curves.draw(settings).warning, given)
    assert len(offered) == ways
    for changes in offered:
        _, after = trained(SMALL | given | changes)
        assert not after.diverged, changes
        assert after.beats_chance, changes
        assert before.diverged or after.accuracy > before.accuracy + 0.1, changes


@pytest.mark.parametrize(
    ("given", "cost"),
    [
        ({"epochs": 50, "batch_size": 2, "hidden": 256}, "seconds"),
        ({"corpus": "memory", "gap": 200, "batch_size": 512, "hidden": 128, "vector_size": 64}, "bytes"),
    ],
)
def test_each_change_that_a_refusal_names_makes_the_run_cheaper(given, cost, monkeypatch):
    def estimate(settings):
        return cost_of(plan_of(settings, chosen(settings)), chosen(settings))

    settings = Settings(SMALL | given | {"max_length": 50 if cost == "seconds" else 256})
    with pytest.raises(InputError) as refusal:
        estimate(settings)
    advice = str(refusal.value)
    if epochs := re.search(r"“Epochs” to (\d+)", advice):
        estimate(settings.but({BY_LABEL["Epochs"]: int(epochs[1])}))  # This is no longer refused.
    assert bool(epochs) == (cost == "seconds")

    monkeypatch.setattr("looplab.lessons.train.runs.plans.SECONDS_LIMIT", float("inf"))
    monkeypatch.setattr("looplab.lessons.train.runs.plans.BYTES_LIMIT", float("inf"))
    named = re.findall(r"([Rr]educe|[Rr]aise|[Ll]ower)? ?“(.*?)”", advice)
    assert len(named) >= 4
    verb = ""
    for own_verb, label in named:
        verb, control = own_verb.lower() or verb, BY_LABEL[label]
        changed = settings.but({control: int(settings[control] * FACTORS[verb])})
        assert getattr(estimate(changed), cost) < getattr(estimate(settings), cost), label


def test_fewer_texts_bring_a_large_file_under_the_limit():
    corpus = Corpus(["word " * 20_000] * 40, ["a", "b"] * 20)
    data = ChosenData(Loaded(corpus, "large", "large", False, Report()), None)
    with pytest.raises(InputError) as refusal:
        data.split(Settings())
    label = re.search(r"Reduce “(.*?)”", str(refusal.value))[1]
    assert len(data.split(Settings().but({BY_LABEL[label]: 20})).train) == 16


def test_the_epoch_that_is_named_has_as_many_mistakes_as_was_promised():
    given = SMALL | {"model": "cnn1d"}
    said = text_of(mistakes.draw(trained(given)[0]), "Worst mistakes")
    wrong, epochs = re.search(r"still got (\d+) wrong.*set “Epochs” to (\d+)", said).groups()
    scene = mistakes.draw(trained(given | {"epochs": int(epochs)})[0])
    assert f"gets {wrong} of" in scene.summary
    assert len(table_of(scene, "Worst mistakes")) > 1


def test_a_shorter_sentence_or_tanh_ends_an_overflow():
    given = {
        "corpus": "negation",
        "rows": 100,
        "epochs": 1,
        "max_length": 1000,
        "lr": 1e-6,
        "text": "," * 200,
    }
    settings, _ = trained(given | {"gate": "AFFINE", "cell": "AFFINE", "out": "AFFINE", "forget_bias": 1.6})
    with pytest.raises(InputError, match="Try a shorter one, or train with sigmoid and tanh"):
        sentence.draw(settings)
    assert (
        "The model answers"
        in sentence.draw(Settings(settings.given | {"text": ", ,"}, settings.visitor)).summary
    )
    assert "The model answers" in sentence.draw(trained(given | {"forget_bias": 1.6})[0]).summary

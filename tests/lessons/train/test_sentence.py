import re
from dataclasses import replace

import numpy as np

from looplab.engine import Activation, LSTMActivation
from looplab.engine.training.classifier import untrained
from looplab.engine.training.design import Design
from looplab.lessons.kit.stage.palette import BLUE, ORANGE, tint
from looplab.lessons.train.model.explanation import Reading, gradient_sizes
from looplab.lessons.train.views.sentence import sentence
from tests.lessons.train.made_up import plan, report, review
from tests.scenes import panel, text_of, trace

READING = Reading(
    words=["not", "very", "dull"],
    unknown=["zany"],
    probabilities=np.array([0.1, 0.7, 0.2]),
    without=np.array([0.3, 0.68, 0.9]),
    gates=None,
    windows=np.array([[0, 2], [1, 3], [2, 3]]),
    wins=np.array([5, 1, 2]),
    votes=np.array([1.0, 0.4, -1.5]),
)


def scene_of(reading=READING, **given):
    return sentence(report(review(), given=given), plan(**given), ["mixed", "good", "bad"], reading)


def test_the_answer_is_the_likeliest_label_and_each_word_has_its_probability_without_it():
    scene = scene_of(model="cnn1d")
    assert (
        scene.summary == "The model answers “good”, with a probability of 70%. "
        "Leaving out “not” lowers that the most, to 30%."
    )
    assert text_of(scene, "Prediction") == "good70%bad20%mixed10%"
    assert (
        text_of(scene, "Word by word")
        == "not30%very68%dull90% Under each word is the probability of “good” when that word is left out. "
        "The model does not know, and so skips: zany."
    )
    assert f'{tint(ORANGE, 0.2)}">dull' in panel(scene, "Word by word").html


def test_the_windows_are_ranked_by_the_size_of_their_vote():
    plot = panel(scene_of(model="cnn1d"), "Windows that the filters matched best")
    assert list(plot.data[0]["x"]) == [-1.5, 1.0, 0.4]
    assert plot.data[0]["marker"]["color"] == [tint(colour, 0.7) for colour in (ORANGE, BLUE, BLUE)]
    assert plot.layout["yaxis"]["ticktext"] == [
        "<b>dull</b>  (2 filters)",
        "<b>not very</b>  (5 filters)",
        "<b>very dull</b>  (1 filter)",
    ]
    assert plot.layout["xaxis"]["title"]["text"] == "← bad   ·   good →"
    low, high = plot.layout["xaxis"]["range"]
    assert -low == high > 1.5


def test_each_gate_has_its_own_line():
    gates = np.arange(9).reshape(3, 3) / 10
    scene = scene_of(replace(READING, gates=gates), pool="last")
    for name, values in zip(("input", "forget", "output"), gates, strict=True):
        np.testing.assert_equal(trace(scene, "Gates", f"{name} gate")["y"], values)
    assert panel(scene, "Gates").layout["xaxis"]["ticktext"] == READING.words


def test_each_word_holds_its_gradient_from_itself_and_from_each_later_word():
    reach = np.array([[2.0, 0, 0], [0.5, 1.0, 0], [0.003, 0.4, 0.8]])
    html = panel(scene_of(replace(READING, reach=reach), model="rnn"), "Gradient through the words").html
    words = re.findall(r'<span tabindex="0" data-link="at(\d)">(\w+)(.*?)</span>', html)
    found = {word: re.findall(r'at(\d)" style="--share:([\d.]+)">([\d.]+)', rest) for _, word, rest in words}
    assert [position for position, *_ in words] == ["0", "1", "2"]
    assert found == {
        "not": [("0", "1.00", "2"), ("1", "0.50", "0.5"), ("2", "0.00", "0.003")],
        "very": [("1", "1.00", "1"), ("2", "0.50", "0.4")],
        "dull": [("2", "1.00", "0.8")],
    }


def test_the_gradient_starts_at_the_chosen_word_even_if_an_earlier_one_wins_the_pool():
    design = Design("rnn", 1, 1, pool="max", cell=Activation(LSTMActivation.AFFINE))
    model = untrained(design, ["a", "b"], ["word"], np.random.default_rng(0))
    model.weights.update(wx=np.array([[3.0]]), wr=np.array([[0.5]]), bias=np.zeros(1))
    sizes = gradient_sizes(model, np.array([[9.0], [0.0], [0.0]]), lead=np.array([-2.0]))
    # h = 3x + 0.5h, so the gradient is 2 · 3 at the word itself, and half as large for each word back.
    np.testing.assert_allclose(sizes, [[6, 0, 0], [3, 6, 0], [1.5, 3, 6]])

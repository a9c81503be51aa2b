"""The experiment in which clipping saves an RNN."""

import pytest

from looplab.lessons.kit.declare.optimizer_controls import CLIP
from looplab.lessons.train.controls import CLIP_AT, LR, SEED
from looplab.lessons.train.lesson import LESSON
from looplab.lessons.train.views.explosion import draw, outcome
from tests.scenes import number, trace

EXPERIMENT = LESSON.experiment("rnn-blows-up")


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_explodes_and_clipping_saves_the_run(seed):
    start = EXPERIMENT.start.but({SEED: seed})
    broken, saved = outcome(start), outcome(start.but(EXPERIMENT.goal.solution))
    assert broken.diverged
    assert broken.epochs >= 1  # "At first the loss looks normal."
    assert broken.gradient_norm.max() > 1000 * broken.usual_norm
    assert saved.diverged is None
    assert saved.accuracy > 0.95


@pytest.mark.parametrize("changes", [{CLIP: "norm"}, {CLIP: "norm", CLIP_AT: 0.01}, {LR: 0.3}])
def test_the_goal_needs_a_limit_that_is_neither_too_high_nor_too_low(changes):
    assert not EXPERIMENT.goal.met(EXPERIMENT.start.but(changes))


def test_the_sentence_quotes_the_peak_that_is_drawn():
    scene = draw(EXPERIMENT.start)
    peak = number(scene.summary.partition("reached ")[2].partition(". ")[0])
    assert peak == pytest.approx(max(trace(scene, "Gradient", "norm")["y"]), rel=0.05)

import re

import numpy as np
import pytest

from looplab.lessons.server.training import Status
from looplab.lessons.train.views.curves import curves
from tests.lessons.train.made_up import plan, report, review
from tests.scenes import panel, text_of, trace


@pytest.mark.parametrize(
    ("title", "name", "x", "y"),
    [
        ("Accuracy", "training", [1, 2, 3], [0.55, 0.75, 0.82]),
        ("Accuracy", "held out", [1, 2, 3], [0.6, 0.7, 0.8]),
        ("Loss", "training", [1, 2, 3], [0.65, 0.5, 0.3]),
        ("Loss", "held out", [1, 2, 3], [0.62, 0.55, 0.9]),
        ("Loss", "each batch", [0.5, 1, 2, 3], [0.7, 0.6, 0.45, 0.25]),
        ("Accuracy", "baseline", [0, 3.09], [0.66, 0.66]),
        ("Accuracy", "chance", [0, 3.09], [0.52, 0.52]),
    ],
)
@pytest.mark.parametrize("status", [Status.DONE, Status.RUNNING])
def test_each_curve_draws_its_own_series_inside_the_axes(title, name, x, y, status):
    scene = curves(report(review(), baseline=0.66, status=status), plan())
    drawn = trace(scene, title, name)
    np.testing.assert_allclose([drawn["x"], drawn["y"]], [x, y])
    low, high = panel(scene, title).layout["yaxis"]["range"]
    assert low < min(y) <= max(y) < high


def test_the_replay_stops_at_the_scrubbers_epoch():
    scene = curves(report(review()), plan())
    assert list(scene.scrubber.values) == [1, 2, 3]
    assert list(trace(scene, "Accuracy", "held out", 1)["y"]) == [0.6, 0.7]
    np.testing.assert_equal(trace(scene, "Loss", "each batch", 0)["y"], [0.7, 0.6, np.nan, np.nan])


# Two standard errors on 400 texts are 5.0 points at 52%, and 4.0 points at 80%.
@pytest.mark.parametrize(
    ("held", "seen", "said"),
    [
        (0.8, 0.845, "gets 80% of held-out texts right; the baseline gets 66%, and chance is 52%."),
        (
            0.8,
            0.86,
            "gets 80% of held-out texts right; the baseline gets 66%. It overfits, as it gets 86% of its",
        ),
        (0.52, 0.56, "gets 52% of held-out texts right, no better than chance"),
        (0.56, 0.56, "gets 56% of held-out texts right, but 400 texts are too few to tell that from chance"),
        (0.58, 0.58, "gets 58% of held-out texts right; the baseline"),
    ],
)
def test_the_summary_judges_the_last_epoch(held, seen, said):
    assert curves(report(review(held, seen), baseline=0.66), plan()).summary.startswith(f"The LSTM {said}")


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (Status.WAITING, "is waiting for its turn, in place 4 of the queue."),
        (Status.RUNNING, "is training: epoch 2 of 3, with 60% of held-out texts right."),
        (Status.STOPPED, "was stopped after 1 of 3 epochs, with 60% of held-out texts right."),
        (Status.FAILED, "failed. No room."),
    ],
)
def test_an_unfinished_run_says_where_it_stands(status, said):
    assert (
        curves(report(review(epochs=1), status=status, queue_position=4, error="No room."), plan()).summary
        == f"Run A {said}"
    )


def test_the_caption_gives_the_cost_until_the_settings_change():
    run = report(review())
    assert (
        text_of(curves(run, plan()))
        == "Run A: LSTM on Negation (generated) · 1,234 parameters · 25% padding · 1.5 s of CPU time"
    )
    changed = curves(run, plan(lr=0.1))
    assert "settings have changed" in text_of(changed)
    assert re.findall(r"([A-Z]\w+) ↗ changed", text_of(changed, "The five parts")) == ["Optimizer"]


@pytest.mark.parametrize(
    ("given", "tensor", "model"),
    [
        ({}, "RNN [7, 4, words]", "LSTM, 9 units, sigmoid gates"),
        ({"model": "cnn1d"}, "CNN1D [7, 4, words]", "9 filters of width 3"),
        ({"model": "cnn2d"}, "CNN2D [7, 1, words, 4]", "9 filters of width 3"),
        ({"model": "cnn2d", "along_height": False}, "CNN2D [7, 1, 4, words]", "9 filters of width 3"),
    ],
)
def test_the_five_parts_print_the_settings(given, tensor, model):
    scene = curves(None, plan(batch_size=7, vector_size=4, hidden=9, num_buckets=3, lr=0.02, **given))
    said = [
        part.strip()
        for part in re.split(r"(?:Buckets|Tensor|Model|Optimizer|Pacing) ↗", text_of(scene, "The five parts"))
    ]
    assert said[1:-1] == ["batches of 7, 3 buckets of equal width (DJL)", tensor, model, "Adam, rate 0.02"]
    assert said[-1].startswith(
        "off Each part opens its lesson with its settings. These stay behind: the generated"
    )


def test_four_texts_all_right_are_too_few_to_tell():
    scene = curves(report(review(1.0, 1.0, tested=4, chance=0.5)), plan())
    assert "100% of held-out texts right, but 4 texts are too few" in scene.summary


def test_bounded_activations_are_not_blamed_for_a_divergence():
    run = report(review(epochs=1, diverged="In epoch 2, the loss grew."), given={"gate": "HARD_SIGMOID"})
    assert "steps were too long" in curves(run, plan()).warning


def test_with_clipping_the_norm_is_drawn_against_the_limit():
    assert "Gradient" not in [each.title for each in curves(report(review()), plan()).panels]
    given = {"clip": "norm", "clip_at": 50.0}
    scene = curves(report(review(), given=given), plan(**given))
    assert list(trace(scene, "Gradient", "norm before clipping")["y"]) == [0.2, 4.0, 0.8, 0.1]
    assert list(trace(scene, "Gradient", "limit")["y"]) == [50, 50]
    low, high = panel(scene, "Gradient").layout["yaxis"]["range"]
    assert 10**low <= 0.1 < 50 < 10**high
    assert text_of(scene).endswith("30% of the gradients were clipped")


def test_a_limit_on_each_element_is_drawn_against_the_largest_element():
    given = {"clip": "element", "clip_at": 0.5}
    run = report(review(largest_gradient=np.array([0.1, 3.0, 0.4, 0.05])), given=given)
    scene = curves(run, plan(**given))
    assert list(trace(scene, "Gradient", "largest element")["y"]) == [0.1, 3.0, 0.4, 0.05]
    assert list(trace(scene, "Gradient", "its limit")["y"]) == [0.5, 0.5]


@pytest.mark.parametrize(
    ("given", "name"),
    [({"decay": "decoupled"}, "AdamW"), ({}, "Adam"), ({"decay": "decoupled", "optimizer": "sgd"}, "SGD")],
)
def test_only_adam_with_decoupled_decay_is_called_adamw(given, name):
    said = text_of(curves(None, plan(weight_decay=0.1, lr=0.02, **given)), "The five parts")
    assert f"{name}, rate 0.02, decay 0.1" in said

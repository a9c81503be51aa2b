"""The DataFrames of `lessons.show`. A column is held to a hand calculation, or to its line in a figure."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab import lessons

TWO_SENTENCES = "text=a+b+c%0Ad&vector_size=2&stand_ins=counting"  # the vectors 1 2, 3 4, 5 6 and 7 8


def table(link):
    return lessons.show(link).data.to_dict("list")


def drawn(view, title, name):
    (figure,) = [each for each in view.figures if each.layout.title.text == title]
    return next(figure.select_traces({"name": name}))


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


@pytest.mark.parametrize(
    ("link", "rows", "column", "title", "name"),
    [
        ("/adam?view=compare", "run.str.startswith('SGD')", "w2", "Path", "SGD"),
        ("/adam?view=clipping", "run.str.startswith('By norm')", "w2", "Path", "By norm"),
        ("/adam?view=schedule&warm_up=10", None, "lr", "Rate", "learning rate"),
        ("/adam?view=inside", None, "step2", "Steps", "step of w₂"),
        ("/adam?view=inside", None, "step1", "Steps", "step of w₁"),
        ("/adam?view=two-epsilons&lr=1", None, "Keras", "For any gradient", "Keras"),
        ("/activations?view=curves", "function == 'tanh'", "y", "Output", "tanh"),
        ("/activations?view=curves", "function == 'tanh'", "slope", "Slope", "tanh"),
        ("/activations?view=backwards", None, "LSTM", "Gradient that arrives", "LSTM"),
        ("/activations?view=backwards", None, "plain RNN", "Gradient that arrives", "plain RNN"),
        ("/activations?view=sigmoids", "gate == 'ND4J'", "c", "The memory", "ND4J"),
        ("/buckets?view=count", "rule == 'best'", "padding", "Padding", "Best edges"),
        ("/buckets?view=price", "rule == 'best'", "incomplete_batches", "Incomplete batches", "Best edges"),
        (
            "/buckets?view=price",
            "rule == 'best'",
            "meet_again",
            "Pairs that share a batch again",
            "Best edges",
        ),
        ("/buckets?view=order", None, "w", "The weight", "w"),
        ("/train?view=order", None, "LSTM", "Held-out accuracy", "LSTM"),
        ("/train?view=curves", None, "test_loss", "Loss", "held out"),
    ],
)
def test_a_column_is_its_line_in_the_figure(link, rows, column, title, name):
    view = lessons.show(link)
    data = view.data.query(rows) if rows else view.data
    assert_allclose(data[column], drawn(view, title, name).y, rtol=1e-5, atol=1e-7)


def test_the_cells_columns_obey_the_lstms_equations():
    t = lessons.show("/activations?view=cell&weights=random&signal=noise").data
    by_hand = {gate: sigmoid(t[f"z_{gate}"]) for gate in "ifo"} | {"g": np.tanh(t.z_g)}
    by_hand |= {"kept": t.f * t.old_c, "added": t.i * t.g, "c": t.kept + t.added}
    by_hand |= {"out_c": np.tanh(t.c), "h": t.o * t.out_c}
    by_hand |= {"old_c": t.c.shift(fill_value=0), "old_h": t.h.shift(fill_value=0)}
    for name, values in by_hand.items():
        assert_allclose(t[name], values, atol=1e-6, err_msg=name)


def test_a_row_of_the_grid_is_the_run_with_its_pair():
    start = "/activations?weights=random&gate=SIGMOID&cell=SOFTSIGN&view="
    (row,) = lessons.show(f"{start}grid").data.query("gate == 'SIGMOID' and cell == 'SOFTSIGN'").itertuples()
    assert row.gradient == pytest.approx(table(f"{start}backwards")["LSTM"][-1], rel=1e-4)


def test_the_range_and_the_largest_slope_of_a_function():
    data = lessons.show("/activations?view=table").data.set_index("function")
    assert data.loc["sigmoid", ["lowest", "highest", "largest_slope"]].tolist() == [0, 1, 0.25]


def test_both_epochs_hold_every_text_with_its_length():
    data = lessons.show("/buckets?view=two_epochs&method=sorted").data
    assert data.length.tolist() == [len(text.split()) for text in data.text]
    assert data.epoch.tolist() == [1] * 8 + [2] * 8
    assert data.batch.tolist() == [1, 1, 2, 2, 3, 3, 4, 4] * 2
    assert data.length[:8].is_monotonic_increasing


def test_each_way_of_batching_holds_every_text_and_the_budget_is_kept():
    data = lessons.show("/buckets?view=budget&max_tokens=300&batch_size=32").data
    assert (data.cells == data.rows * data.longest).all()
    by_rows, by_budget = (rows for _, rows in data.groupby("batching", sort=False))
    assert by_rows.rows.sum() == by_budget.rows.sum() == 3000
    assert by_rows.rows.max() == 32
    assert by_budget.cells.max() <= 300 < by_rows.cells.max()


def test_the_work_under_a_cap_is_that_of_the_bars():
    view = lessons.show("/buckets?view=cap&max_length=12")
    for column, name in [("work_T", "T (LSTM, CNN)"), ("work_T_squared", "T² (attention)")]:
        assert_allclose(view.data[column], drawn(view, "Work in one epoch", name).y, rtol=1e-6)


def test_a_row_for_each_word_of_the_tensor():
    found = table(f"/layouts?{TWO_SENTENCES}")
    assert found.pop("word")[:4] == ["a", "b", "c", "d"]
    assert found == {
        "sentence": [0, 0, 0, 1, 1, 1],
        "position": [0, 1, 2, 0, 1, 2],
        "mask": [1, 1, 1, 1, 0, 0],
        "v0": [1, 3, 5, 7, 0, 0],
        "v1": [2, 4, 6, 8, 0, 0],
    }


def test_the_numbers_in_the_order_of_memory():
    found = table(f"/layouts?view=memory&{TWO_SENTENCES}")
    assert found["RNN"] == [1, 7, 2, 8, 3, 0, 4, 0, 5, 0, 6, 0]
    assert found["CNN1D"] == [1, 3, 5, 2, 4, 6, 7, 0, 0, 8, 0, 0]


def test_a_transpose_beside_a_reshape():
    assert table(f"/layouts?view=reshape&sentence=0&{TWO_SENTENCES}") == {
        "row": [0, 0, 0, 1, 1, 1],
        "column": [0, 1, 2, 0, 1, 2],
        "transposed": [1, 3, 5, 2, 4, 6],
        "reshaped": [1, 2, 3, 4, 5, 6],
        "misplaced": [False, True, True, True, True, False],
    }


def test_a_kernels_scores_before_and_after_the_relu():
    # The sentence is 1, 2 and two zeros of padding. Both weights are −1, and the bias is 0.5.
    words = "text=a+b%0Ac+d+e+f&vector_size=1&stand_ins=counting&sentence=0"
    assert table(f"/layouts?view=kernel&{words}&width=2&filters=1&weights=negative&bias=0.5") == {
        "filter": [0, 0, 0],
        "start": [0, 1, 2],
        "score": [-2.5, -1.5, 0.5],
        "after_relu": [0, 0, 0.5],
    }


def test_the_layers_of_a_network():
    found = table(f"/layouts?view=network&format=CNN1D&widths=2,3&filters=5&{TWO_SENTENCES}")
    assert found["parameters"] == [5 * 2 * 2 + 5, 5 * 2 * 3 + 5, 0, 0, 10 * 2 + 2]
    assert found["output"] == [(2, 5, 2), (2, 5, 1), (2, 5), (2, 10), (2, 2)]


def test_each_text_on_its_way_to_the_loss():
    t = lessons.show("/train?view=loss&w=0.8").data
    assert_allclose(t.z, 0.8 * t.x)
    assert_allclose(t.p, sigmoid(t.z))
    assert_allclose(t.loss, -t.label * np.log(t.p) - (1 - t.label) * np.log(1 - t.p))
    update = lessons.show("/train?view=update&w=0.8").data  # at a learning rate of 2
    assert update.w[1] == pytest.approx(0.8 - 2 * ((t.p - t.label) * t.x).mean())
    after = sigmoid(update.w[1] * t.x)
    assert_allclose(update.loss, [t.loss.mean(), -np.log(np.where(t.label, after, 1 - after)).mean()])


def test_the_work_and_the_sleep_at_each_hook():
    # Of 100 ms, the forward pass takes 30, the backward pass 60 and the update 10.
    given = "timer_ms=400&forward_ms=50&work_ms=100&epochs=1&batches=3"
    assert table(f"/pacing?view=loop&{given}") == {
        "hook": ["forward", "backward", "iteration"],
        "work_ms": [30, 60, 10],
        "timer_ms": [50, 0, 400],
    }
    calls = lessons.show(f"/pacing?{given}").data.query("mode == 'SIMPLE' and work_ms > 0")
    assert_allclose(calls.work_ms, [30, 60, 10] * 3)
    assert_allclose(calls.sleep_ms, [50, 0, 400] * 3)
    assert_allclose(calls.began_ms[:4], [0, 80, 140, 550])

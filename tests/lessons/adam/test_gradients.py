import numpy as np
import pytest

from looplab.lessons.adam.lesson import LESSON
from tests.lessons.adam.by_hand import adam, close, draw, link
from tests.pages import open_page, summary_of
from tests.scenes import download_of, number, table_of, text_of


def test_the_table_the_csv_and_the_sentence_hold_adams_terms():
    gradients, settings = [3, -1, 0.5], {"lr": 0.2, "beta1": 0.7, "beta2": 0.95, "epsilon": 0.3}
    scene = draw("gradients", gradients="3, -1, 0.5", first_weight=2, **settings)
    run = adam(**settings, steps=3, slope=lambda w, t: gradients[t - 1], start=(2, 2))
    terms = [run.g, run.m, run.v, run.m_hat, run.root**2, run.root + 0.3, run.step, run.w[1:]]
    expected = np.c_[1:4, [0.2] * 3, np.array(terms)[..., 0].T]
    header, *rows = table_of(scene, "Table")
    assert header == ["t", "lr", "gradient", "m", "v", "m / c₁", "v / c₂", "divisor", "step", "new w"]
    close([list(map(number, row)) for row in rows], expected, rtol=6e-4)
    saved = download_of(scene, "steps.csv")
    assert ",".join(saved[0]) == "t,rate,gradient,m,v,m_hat,v_hat,divisor,step,w"
    close([list(row.values()) for row in saved], expected, rtol=1e-12)
    w, m, v = run.w[-1, 0], run.m[-1, 0], run.v[-1, 0]
    assert scene.summary.endswith(f"from 2 to {w:.4g}, and ends with m = {m:.4g} and v = {v:.4g}.")
    assert "0.7 · 0.9 + 0.3 · (−1) = 0.33" in text_of(scene, "Rule", 1)


def test_another_optimizer_has_only_its_own_terms():
    scene = draw("gradients", optimizer="momentum", gradients="2 4", lr=0.5, momentum=0.5)
    assert table_of(scene, "Table") == [
        ["t", "lr", "gradient", "m", "step", "new w"],
        ["1", "0.5", "2", "2", "−1", "0"],
        ["2", "0.5", "4", "5", "−2.5", "−2.5"],
    ]


def test_with_a_momentum_of_0_the_rule_steps_along_the_gradient():
    scene = draw("gradients", optimizer="momentum", gradients="2 4", lr=0.5, momentum=0)
    assert "−0.5 · (4) = −2" in text_of(scene, "Rule", 1)


@pytest.mark.parametrize(("given", "rate"), [({}, 0.1), ({"lr": 0.5}, 0.5)])
def test_another_optimizer_keeps_the_rate(given, rate):
    app = open_page("adam", view="gradients", gradients="1", **given)
    app.selectbox("optimizer").set_value("sgd").run()
    assert summary_of(app) == f"In 1 step, SGD moves the weight from 1 to {1 - rate}."


def test_a_small_change_of_a_large_sum_shows():
    scene = draw("gradients", optimizer="sgd", gradients="-1", lr=0.001, first_weight=10)
    assert "10 + (0.001) = 10.001" in text_of(scene, "Rule")
    assert table_of(scene, "Table")[1][-1] == "10.001"
    assert "from 10 to 10.001" in scene.summary
    scene = draw("gradients", optimizer="adagrad", gradients="10, 0.01", lr=0.1)
    assert "100 + (0.01)² = 100.0001" in text_of(scene, "Rule", 1)
    assert table_of(scene, "Table")[2][3] == "100.0001"


@pytest.mark.parametrize(
    ("view", "problem"),
    [("gradients", {"gradients": "4", "first_weight": 2}), ("inside", {"loss": "x^2", "start_x": 2})],
)
def test_a_table_tells_the_gradient_from_the_clipped_one_and_has_decoupled_decay(view, problem):
    settings = {"optimizer": "sgd", "lr": 0.1, "clip": "element", "decay": "decoupled", "weight_decay": 0.25}
    header, first, *_ = table_of(draw(view, **problem, **settings), "Table")
    at = header.index("gradient")
    assert header[at : at + 4] == ["gradient", "g, as used", "step", "decay, −lr λ w"]
    assert first[at : at + 5] == ["4", "1", "−0.1", "−0.05", "1.85"]


def test_the_sentence_of_a_step_gives_the_gradient_before_clipping():
    assert "was at most 72," in draw("inside", clip="element").summary


def test_the_code_runs_the_typed_list():
    gradients, found = [3, -1, 0.5], {}
    settings = link(gradients="3, -1, 0.5", first_weight=2, lr=0.2)
    exec(LESSON.view("gradients").snippets(settings)[-1].code, found)
    close(found["end"], adam(0.2, steps=3, slope=lambda w, t: gradients[t - 1], start=(2, 2)).w[-1, :1])

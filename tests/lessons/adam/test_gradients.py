import numpy as np

from tests.lessons.adam.by_hand import adam, close, draw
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

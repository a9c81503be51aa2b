import numpy as np

from tests.lessons.adam.by_hand import UNEVEN, adam, arrival, close, draw, ravine_loss, xy
from tests.scenes import download_of, table_of, trace, traces


def test_the_sentence_names_the_best_run_first_and_the_worst_last():
    def order(**query):
        return [part.split()[0] for part in draw("compare", **query).summary.split(". ")]

    # Adam arrives. SGD crawls at 0.001, and overflows at 10.
    assert order(baselines="sgd", sgd_lr=0.001) == ["Adam", "SGD"]
    assert order(baselines="sgd", sgd_lr=0.01, lr=0.001) == ["SGD", "Adam"]
    assert order(baselines="sgd,momentum", sgd_lr=10, momentum_lr=0.01, lr=0.001) == [
        "Momentum",
        "Adam",
        "SGD",
    ]
    sooner = arrival(adam(beta1=0.7).loss) < arrival(adam().loss)
    assert order(baselines="sgd", sgd_lr=0.001, pin1="beta1:0.7")[0] == ("Pin" if sooner else "Adam")


def test_each_run_has_its_own_path_curve_and_row():
    scene, run = draw("compare", baselines="sgd", sgd_lr=0.01, **UNEVEN), adam(**UNEVEN)
    sgd = [-2.7, 1.2] * np.array([0.99, 0.4]) ** np.arange(13)[:, None]
    drawn = traces(scene, "Path")
    close(xy(drawn[1]), sgd)
    close(xy(drawn[3]), run.w)
    close(trace(scene, "Loss", "SGD")["y"], ravine_loss(sgd))
    close(trace(scene, "Loss", "Adam")["y"], run.loss)
    header, *rows = table_of(scene, "Results")
    assert header[1:] == ["What it does", "Learning rate", "Result"]
    assert [(row[0], row[2].split()[0], row[3]) for row in rows] == [
        ("● Adam", "0.2", f"ended at a loss of {run.loss[-1]:.2g}"),
        ("■ SGD", "0.01", f"ended at a loss of {ravine_loss(sgd)[-1]:.2g}"),
    ]


def test_a_fair_race_gives_every_optimizer_its_best_rate_and_says_which():
    scene = draw("compare", tune=True, lr=0.001)
    rates = {row[0][2:]: row[2] for row in table_of(scene, "Results")[1:]}
    assert all(rate.endswith(", its best") for rate in rates.values())
    best = float(rates["Adam"].split(",")[0])
    close(trace(scene, "Loss", "Adam")["y"], adam(best).loss)
    assert arrival(adam(best).loss) <= min(arrival(adam(rate).loss) for rate in (0.1, 0.18, 0.32))
    assert "take the place of those that you set" in scene.footnote
    assert 'href="train?view=compare&amp;race=true"' in scene.caption


def test_another_optimizer_races_against_adam_and_may_race_against_itself():
    def names(**query):
        return [row[0][2:] for row in table_of(draw("compare", optimizer="sgd", **query), "Results")[1:]]

    assert names() == ["SGD", "Momentum", "RMSProp", "Adam"]
    assert names(baselines="sgd") == ["SGD", "Second SGD"]


def test_a_run_that_goes_up_says_why():
    assert "its learning rate, 0.05, was above 0.03333" in draw("compare", sgd_lr=0.05).warning
    assert "β₂ is below β₁²" in draw("path", beta2=0).warning


def test_the_csv_holds_each_quantity_under_its_name():
    rows, run = download_of(draw("compare", **UNEVEN), "adam.csv"), adam(**UNEVEN)
    assert ",".join(rows[0]) == "step,w1,w2,loss,g1,g2,m1,m2,v1,v2"
    cells = np.array([list(row.values()) for row in rows])
    close(cells[:, :4], np.c_[0:13, run.w, run.loss], rtol=1e-10)
    close(cells[1:, 4:], np.c_[run.g, run.m, run.v], rtol=1e-10)
    assert set(cells[0, 4:]) == {""}


def test_the_csv_holds_v_itself_under_amsgrad():
    settings = UNEVEN | {"beta2": 0.5}
    rows = download_of(draw("compare", amsgrad=True, **settings), "adam.csv")
    close([row["v2"] for row in rows[1:]], adam(**settings, amsgrad=True).v[:, 1])


def test_the_frameworks_take_the_pages_epsilon_and_name_what_they_replace():
    scene = draw("compare", against="frameworks", epsilon_mode="hat", **UNEVEN)
    for name, hat in [("pytorch", False), ("djl", True), ("keras", True)]:
        close([row["w1"] for row in download_of(scene, f"{name}.csv")], adam(**UNEVEN, hat=hat).w[:, 0])
    assert "ε is added" in scene.footnote


def test_the_csv_of_a_broken_run_keeps_nan_and_infinity():
    last = download_of(draw("compare", start_x=0, start_y=1e-5, precision="float16"), "adam.csv")[-1]
    assert (last["w1"], last["w2"]) == ("nan", "-inf")


def test_the_frameworks_are_measured_from_pytorch():
    scene = draw("compare", against="frameworks", rescale_grad=1e-6, steps=12)
    pytorch, djl, keras = (
        adam(epsilon=epsilon, hat=hat, steps=12, slope=lambda w, t: w * [1e-6, 60e-6]).w
        for epsilon, hat in [(1e-8, False), (1e-8, True), (1e-7, True)]
    )
    gaps = [np.linalg.norm(each - pytorch, axis=1) for each in (djl, keras)]
    for name, gap in zip(("DJL", "Keras"), gaps, strict=True):
        close(xy(trace(scene, "Distance", name)), np.c_[0:13, gap])
    assert f"up to {gaps[1].max():.2g} in Keras, and by up to {gaps[0].max():.2g} in DJL" in scene.summary
    close([row["w1"] for row in download_of(scene, "keras.csv")], keras[:, 0])
    assert [row[1:4] for row in table_of(scene, "Differences")] == [
        ["● PyTorch", "■ DJL", "◆ Keras"],
        ["1e−8, after correction", "1e−8, before correction", "1e−7, before correction"],
        ["coupled (L2)", "coupled (L2)", "decoupled (AdamW)"],
        ["counts from 0", "counts from 1", "counts from 0"],
    ]

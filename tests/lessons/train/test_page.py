import csv
import io
import re
import time

import pytest

from looplab.engine import Adam, InputError, Vectors, train
from looplab.engine.reading import Report
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.kit.model.review import Mistake
from looplab.lessons.server.loaded import File
from looplab.lessons.server.sources import samples
from looplab.lessons.server.training import QUEUE, Status
from looplab.lessons.train.controls import CORPUS, MODEL, SEED, WIDTHS
from looplab.lessons.train.experiments import EXPERIMENTS
from looplab.lessons.train.runs.buttons import followed
from looplab.lessons.train.runs.data import ChosenData, chosen
from looplab.lessons.train.runs.history import history_of, refresh
from looplab.lessons.train.runs.plans import plan_of
from looplab.lessons.train.snippets.frameworks import snippets
from looplab.lessons.train.views import compare, curves, mistakes, sentence, slow_motion, word_order
from looplab.lessons.train.views.epoch_table import epoch_columns
from looplab.lessons.train.views.word_order import outcome
from tests.pages import check_scene, link_of, move, open_page, stage_of, summary_of

QUICK = {"rows": 100, "epochs": 2, "hidden": 4}
DRAWS = [view.draw for view in (curves, mistakes, sentence, compare, slow_motion)]


@pytest.fixture
def visitor():
    return Visitor()


@pytest.fixture
def runs(visitor):
    runs = history_of(Settings({}, visitor))
    yield runs
    runs.stop()
    runs.wait(30)


def start(runs, data=None, seeds=1, **given):
    data = data or ChosenData(samples(), None)
    plan = plan_of(Settings(QUICK | given), data)
    runs.start([plan], data, seeds)
    return plan


def trained(runs, *arguments, **given):
    plan = start(runs, *arguments, **given)
    runs.wait(30)
    return plan


def runs_of(app):
    return history_of(Settings({}, app.session_state["page"].visitor))


def press(app, key):
    app.button(key=key).click().run()
    runs_of(app).wait(30)
    app.run()
    assert not app.exception
    return app


def notices(app):
    return " ".join(each.proto.body for each in app.get("html") if 'class="notice"' in each.proto.body)


def upload(text, **query):
    app = open_page("train", **QUICK, **query, corpus="own")
    return app.file_uploader[0].upload("mine.csv", text.encode()).run()


def test_the_page_opens_on_a_finished_run_that_the_next_visitor_reuses():
    runs_of(open_page("train")).wait(30)
    app = open_page("train")
    assert re.match(r"The LSTM gets 100% of held-out texts right; the baseline gets", summary_of(app))
    assert "reused" in stage_of(app)["caption"]
    assert [trace["name"] for trace in stage_of(app)["rows"][0][0]["data"]][2:] == ["baseline", "chance"]
    first = runs_of(app).entries[0].job.review()
    again = runs_of(press(app, "train")).entries[0].job  # nobody is waiting, so it can be watched
    assert not again.reused
    assert again.review().batch_loss.tolist() == first.batch_loss.tolist()


def test_a_change_trains_nothing_until_train_is_pressed():
    app = press(open_page("train", **QUICK), "train")
    move(app, "epochs", 3)
    assert len(runs_of(app).entries) == 1
    assert "settings have changed" in stage_of(app)["caption"]
    press(app, "train")
    assert "Run B" in stage_of(app)["caption"]
    assert runs_of(app).entries[1].job.review().epochs == 3


def test_the_other_lessons_settings_reach_the_engine():
    link = {"lr": 0.02, "beta1": 0.5, "beta2": 0.9, "epsilon": 1e-4, "gate": "HARD_SIGMOID", "cell": "ELU"}
    link |= {"out": "SOFTSIGN", "batch_size": 7, "num_buckets": 3, "shuffle": "false", "mode": "ADDITIVE"}
    app = open_page("train", **QUICK, **link, timer_ms=10_000, forward_ms=1)
    assert "Ready" in summary_of(app)  # a paced run never starts unasked
    app.button(key="train").click().run()
    job = runs_of(app).entries[0].job
    while not (job.review() and job.review().progress):
        time.sleep(0.01)
    training = job._live[0]
    adam, sampler, design = training.optimizer, training.sampler, training.run.classifier.design
    assert (adam.learning_rate, adam.beta1, adam.beta2, adam.epsilon) == (0.02, 0.5, 0.9, 1e-4)
    assert (sampler.batch_size, sampler.num_buckets, sampler.shuffle) == (7, 3, False)
    assert [each.kind.name for each in (design.gate, design.cell, design.out)] == [
        "HARD_SIGMOID",
        "ELU",
        "SOFTSIGN",
    ]
    assert (job.listener.mode.name, job.listener.timers["forward"]) == ("ADDITIVE", 1)
    assert 'href="adam?optimizer=adam&amp;lr=0.02&amp;beta1=0.5' in stage_of(app)["rows"][1][0]["html"]
    assert "stopped after 0 of 2" in summary_of(press(app, "stop"))


def test_a_visitor_who_is_gone_frees_their_run(monkeypatch):
    monkeypatch.setattr(QUEUE, "_grace", 0)
    runs = history_of(Settings({}, Visitor(present=lambda: False)))
    start(runs, timer_ms=10_000)
    assert runs.entries[0].job.ended.wait(30)
    assert runs.entries[0].job.status is Status.STOPPED
    assert runs.entries[0].report().abandoned


def test_drawing_starts_nothing_and_only_a_live_run_is_redrawn(runs, visitor):
    settings = Settings(QUICK, visitor)
    assert len({draw(settings).summary for draw in DRAWS}) == len(DRAWS)  # each tab says what it is for
    assert (runs.entries, refresh(settings)) == ([], None)
    start(runs, timer_ms=10_000)
    assert 0.3 <= refresh(settings) <= 2
    runs.stop()
    runs.wait(30)
    assert refresh(settings) is None


def test_a_report_holds_the_engines_run_and_its_baseline(runs):
    plan = trained(runs, model="cnn1d", lr=0.03, seed=4, rows=300)
    split, (report,) = ChosenData(samples(), None).split(plan.settings), runs.reports()
    same = {"train_corpus": split.train, "test_corpus": split.test, "epochs": 2, "max_length": 256}
    run = train(**same, model="cnn1d", hidden=4, seed=4, optimizer=Adam(0.03, epsilon_mode="paper"))
    assert report.review.curves["test_loss"].tolist() == run.test_loss
    baseline = train(**same, model="mean", optimizer=Adam(0.005, epsilon_mode="paper"))
    assert report.baseline == baseline.test_accuracy[-1] != run.test_accuracy[-1]


def test_one_click_compares_buckets_and_another_repeats_the_seeds():
    app = press(open_page("train", **QUICK | {"rows": 500}, view="compare"), "versus")
    random, bucketed = map(int, re.search(r"padding from (\d+)% to (\d+)%", summary_of(app)).groups())
    assert random > bucketed + 20
    assert re.search(
        "seed alone moves run A|A gets .* with each of its 3 seeds", summary_of(press(app, "seeds"))
    )
    rows = list(
        csv.DictReader(io.StringIO(as_csv(epoch_columns(runs_of(app).reports())).decode("utf-8-sig")))
    )
    found = [(row["run"], row["num_buckets"], row["seed"]) for row in rows if row["epoch"] == "2"]
    assert found == [("A", "10", "0"), ("A", "10", "1"), ("A", "10", "2"), ("B", "1", "0")]
    assert len({row["train_loss"] for row in rows}) == 8


def test_train_slowly_sets_the_timer_and_measures_the_sleep():
    app = press(open_page("train", **QUICK, view="pacing"), "slowly")
    assert link_of(app)["timer_ms"] == "50"
    assert float(re.search(r"sleeps for ([\d.]+)", summary_of(app))[1]) >= 49.9


def test_a_seventh_run_replaces_the_oldest_and_stops_it(runs):
    start(runs, timer_ms=10_000)
    oldest = runs.entries[0].job
    for seed in range(6):
        plan = start(runs, seed=seed)
    assert [entry.letter for entry in runs.entries] == list("BCDEFA")
    assert oldest.ended.wait(30)
    runs.wait(30)
    table = compare.compare(runs.reports(), plan).panels[1]
    assert "Seed: 2" in table.html
    assert table.on_click("C")[SEED] == 1


def test_the_page_warns_before_a_run_is_replaced():
    app = open_page("train", **QUICK)
    for seed in range(1, 6):
        trained(runs_of(app), seed=seed)
    assert not any("would replace" in each.value for each in app.run().caption)
    app.query_params["seed"] = "9"
    assert "6 runs are kept, so “Train” would replace run A." in [each.value for each in app.run().caption]
    app.query_params.update(seed="5", view="pacing")
    warnings = [each.value for each in app.run().caption if "would replace" in each.value]
    assert warnings == ["6 runs are kept, so “Train slowly” would replace run A."]


def test_a_change_redraws_the_buttons_only_if_their_warning_changes(runs, visitor):
    def buttons(view, seed):
        return followed(view, Settings(QUICK | {"seed": seed}, visitor))

    for seed in range(5):
        trained(runs, seed=seed)
    assert buttons("curves", 0) == buttons("curves", 9)
    assert buttons("compare", 0) != buttons("compare", 9)  # with a new seed, both runs of its pair are new
    trained(runs, seed=5)
    assert buttons("curves", 0) != buttons("curves", 9)


@pytest.mark.parametrize("step", [5, 6, 7, 8])
def test_a_guides_step_shows_its_own_run_and_keeps_the_visitors_six(step):
    app = open_page("train", **QUICK, corpus="samples", model="mean")
    own = runs_of(app)
    for seed in range(1, 6):
        trained(own, model="mean", seed=seed)
    six = list(own.entries)
    app.query_params = {"step": str(step)}
    app.run()
    (shown,) = runs_of(app).entries
    assert (shown.plan.settings[MODEL], len(shown.seeds)) == ("lstm", 3 if step == 8 else 1)
    assert "mean of vectors" not in summary_of(app)
    runs_of(app).stop()
    app.query_params = {"model": "mean"}
    app.run()
    assert (runs_of(app).entries, len(six)) == (six, 6)


def test_the_letter_of_a_run_whose_upload_was_replaced_selects_no_other(runs, visitor):
    settings = Settings(QUICK | {"corpus": "own", "model": "mean"}, visitor)
    for word in "fine", "nice":
        text = "text,label\n" + "".join(f"{word} film {n},good\ndull film {n},bad\n" for n in range(20))
        assert CORPUS.own_data(visitor).offer(File("reviews.csv", text.encode()))
        runs.start([plan_of(settings, chosen(settings))], chosen(settings))
        runs.wait(30)
    table = compare.draw(settings).panels[1]
    assert re.findall('data-click="(.)"', table.html) == ["B"]
    assert table.html.count("its data has been replaced") == 1
    assert table.on_click("A") == {}


def by_the_menu(app, path):
    app.query_params.clear()
    return app.switch_page(f"{path}/page.py").run()


@pytest.mark.parametrize("link", [{"view": "mistakes"}, QUICK | {"corpus": "negation", "optimizer": "sgd"}])
def test_a_visitor_who_returns_by_the_menu_gets_their_latest_run_and_its_settings(link):
    app = open_page("train", **QUICK, model="mean")
    app.query_params.clear()
    app.query_params.update({key: str(value) for key, value in link.items()})
    press(app.run(), "train")
    by_the_menu(by_the_menu(app, "buckets"), "train")
    assert "Run B</b>: LSTM" in stage_of(app)["caption"]
    assert "settings have changed" not in stage_of(app)["caption"]


def test_texts_that_were_chosen_on_another_page_still_follow_a_visitor_who_returns():
    app = by_the_menu(press(open_page("train", **QUICK, corpus="negation"), "train"), "buckets")
    app.selectbox(key="corpus").select("own").run()
    app.file_uploader[0].upload("mine.txt", b"one text\nand another\n").run()
    assert link_of(by_the_menu(app, "train")).items() >= {"corpus": "own", "rows": "100"}.items()


def test_a_shorter_run_ends_with_the_mistakes_of_that_epoch(runs):
    for epochs in 2, 5:
        trained(runs, epochs=epochs)
    short, long = (report.review.curves["test_loss"].tolist() for report in runs.reports())
    assert short == long[:2]


def test_stopping_a_repeat_keeps_the_finished_result(runs):
    plan = trained(runs, timer_ms=1)
    with QUEUE._changed:  # so that the repeat can't end first
        runs.start([plan], ChosenData(samples(), None), again=True)
        runs.stop()
    runs.wait(30)
    (report,) = runs.reports()
    assert (report.status, report.review.epochs) == (Status.DONE, 2)
    assert "this is the earlier result" in curves.curves(report, plan).caption


def test_an_empty_box_shows_a_whole_labelled_mistake_with_the_same_answer(runs, visitor):
    trained(runs)
    worst, empty = runs.reports()[0].review.mistakes, Settings(QUICK | {"text": ""}, visitor)
    worst.insert(0, Mistake("good " * 40 + "…", "cut", "cut", 1.0))
    try:
        said = sentence.draw(empty).summary
    finally:
        del worst[0]  # the review is shared with later runs
    mistake = next(each for each in worst if each.whole)
    assert f"labelled “{mistake.label}”. The model answers “{mistake.predicted}”" in said
    assert f"probability of {mistake.confidence:.0%}" in said


def test_a_setting_that_the_model_ignores_makes_no_new_run(runs):
    for gate in "SIGMOID", "RELU":
        trained(runs, model="cnn1d", gate=gate, mode="ADDITIVE" if gate == "RELU" else "SIMPLE")
    assert len(runs.entries) == 1


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (
            {"rows": 4000, "epochs": 50, "batch_size": 1, "hidden": 256},
            "Reduce “Epochs” to .* raise “Batch size”",
        ),
        ({"rows": 4000, "batch_size": 1024, "hidden": 256}, "MB. Reduce “Batch size”"),
        ({"model": "cnn1d", "widths": ()}, "at least one window width"),
        ({"vectors": "minilm"}, "aren't there yet"),
    ],
)
def test_a_refused_run_says_what_to_change_and_loses_nothing(runs, given, advice):
    trained(runs)
    with pytest.raises(InputError, match=advice):
        start(runs, **given)
    assert (len(runs.entries), runs.live) == (1, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text\n" + "some words here\n" * 30, "no labels"),
        ("text,label\n" + "some words here,yes\n" * 30, "at least two"),
        ("text,label\n" + "good one,yes\nbad one,no\n" * 4, "at least 20 texts"),
        (
            "text,label\n" + "".join(f"some words here,k{n % 200}\n" for n in range(600)),
            "200 different labels",
        ),
    ],
    ids=["unlabelled", "one class", "few", "many classes"],
)
def test_texts_that_cannot_be_trained_on_get_a_clear_message(text, message, monkeypatch):
    monkeypatch.setitem(QUICK, "rows", 600)
    app = upload(text)
    assert message in notices(app)
    assert message in notices(app.button(key="train").click().run())


@pytest.mark.parametrize("classes", [2, 9])
@pytest.mark.parametrize("model", ["lstm", "cnn1d"])
def test_an_upload_is_private_and_its_words_stay_text(classes, model, monkeypatch):
    rows = "".join(f"<img src=x> word{n % 7} here,=<b>{n % classes}\n" for n in range(60))
    app = press(upload(f"text,label\n{rows}", model=model), "train")
    runs = runs_of(app)
    settings = Settings(runs.entries[-1].plan.settings.given, app.session_state["page"].visitor)
    assert [job.key for job in runs.entries[-1].jobs] == [None, None]
    for draw in DRAWS:
        scene = draw(settings)
        check_scene(scene)
        assert not re.search("<img|=<b>", repr([scene.rows, scene.caption]))


@pytest.mark.parametrize(
    "given",
    [
        *({"model": model} for model in MODEL.options),
        {"pool": "last", "epochs": 1},
        {"model": "cnn1d", "widths": ("1", "5"), "text": "good"},
        {"text": "zzz"},
        {"epsilon": 0.0},
        {"timer_ms": 1, "backward_ms": 1, "epoch_end_ms": 1},
        {"timer_ms": 1, "epochs": 1, "batch_size": 1024, "num_buckets": 1},
        {"epochs": 50, "rows": 200, "model": "mean"},
    ],
    ids=str,
)
def test_every_view_draws_before_during_and_after_a_run(runs, visitor, given):
    settings = Settings(QUICK | given, visitor)
    for step in lambda: None, lambda: start(runs, **given), lambda: runs.wait(30):
        step()
        for draw in DRAWS:
            assert check_scene(draw(settings)) < 100_000


@pytest.mark.parametrize(
    ("given", "what", "why"),
    [
        ({"epsilon": 0.0}, "a weight became NaN", "ε of 0"),
        ({"gate": "RELU", "cell": "RELU", "out": "RELU", "forget_bias": 10.0, "lr": 1.0}, "", "gate above 1"),
        ({"model": "cnn1d", "lr": 10.0, "batch_size": 4}, "the loss grew", "steps were too long"),
    ],
)
def test_a_diverged_run_says_why(runs, given, what, why):
    plan = trained(runs, **given)
    scene = curves.curves(*runs.reports(), plan)
    assert scene.summary.startswith(f"Run A diverged. In epoch 1, {what}")
    assert why in scene.warning


def test_a_sentence_is_read_with_the_frozen_vectors_that_the_run_had(runs, visitor, monkeypatch):
    vectors = Loaded(Vectors(["good", "bad", "the"], [[1.0, 0], [0, 1], [1, 1]]), "v", "v", False, Report())
    data = ChosenData(samples(), vectors)
    plan = trained(runs, data, vectors="own", text="the good film")
    monkeypatch.setattr(sentence, "chosen", lambda settings: data)
    assert "skips: film." in sentence.draw(Settings(plan.settings.given, visitor)).panels[0].html
    data = ChosenData(samples(), None)
    with pytest.raises(InputError, match="other word vectors"):
        sentence.draw(Settings(plan.settings.given, visitor))


def test_word_order_only_the_model_that_sees_order_beats_chance():
    experiment = EXPERIMENTS[0]
    assert experiment.numbers["lstm"] > 0.95
    assert 0.42 < experiment.numbers["mean"] < 0.58
    twins = outcome(experiment.start.but({MODEL: "mean"})).positive[-1]
    assert twins[0] == pytest.approx(twins[1], abs=1e-6)
    negative, positive = outcome(experiment.start).positive[-1]
    assert negative < 0.1 < 0.9 < positive
    check_scene(word_order.draw(experiment.start))
    met = [experiment.goal.met(experiment.start.but({MODEL: "cnn1d", WIDTHS: (width,)})) for width in "1234"]
    assert met == [False, False, True, False]


def test_snippets_say_what_a_framework_cannot_express():
    notes = {
        each.framework: " ".join(each.notes) for each in snippets(Settings({"cell": "RELU", "timer_ms": 5}))
    }
    assert "can't express sigmoid, ReLU, tanh" in notes["PyTorch"]
    assert "timers are left out" in notes["PyTorch"]
    assert "ReLU stands in for tanh" in notes["Keras"]
    assert "3.16e−10 at the first" in notes["Keras"]  # 1e-8 × √(1 − 0.999)
    assert 'with threadpool_limits(1, "blas"):' in snippets(Settings())[-1].code
    assert "no buckets" in notes["Deeplearning4j"]
    assert not notes["Loop Lab"]

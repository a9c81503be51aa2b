import re
from itertools import pairwise

import numpy as np
import pytest

from looplab import engine
from looplab.engine.corpus import tokenize
from looplab.lessons.kit.classroom.lecture_upgrade import upgraded
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.layouts import network as networks
from looplab.lessons.layouts.controls import EXAMPLE, FILTERS, MASK, TEXT
from looplab.lessons.layouts.exercises import EXERCISES
from looplab.lessons.layouts.lesson import LESSON
from looplab.lessons.layouts.model import trained
from looplab.lessons.layouts.model.text_cnn import untrained_kernel
from looplab.lessons.layouts.views.network.drawn import Drawn
from looplab.lessons.server.sources import samples
from looplab.lessons.server.trained_runs import TrainedRun, offer_runs
from tests.lessons.layouts.drawn import PADDED, UNEVEN, draw, elements, numbers_in
from tests.pages import check_scene, link_of, open_page, summary_of
from tests.scenes import number, table_of

SMALL = UNEVEN | {"widths": ("1", "2"), "labels": "x, y, z", "bias": 0.5, "sentence": 1}
SMALL["filters"] = FILTERS.parse("5,2")
TRAINED = {"view": "network", "weights": "trained"}
SIZES = {"widths": "2,3,4", "filters": "2", "vector_size": "6"}


def scene_of(settings):
    return LESSON.view("network").draw(settings)


def values_of(scene):
    """Each value of the wide picture by its name: the text that follows it, and what it came from."""
    parts = elements(scene.panels[0].html, "wide")[0].inside
    return {
        part.marks["data-value"]: (" ".join(after.words), part.marks.get("data-from", "").split())
        for part, after in pairwise(parts)
        if part.tag == "rect" and "data-value" in part.marks
    }


def card_of(given, name):
    return elements(scene_of(Settings(given | {"explain": name})).panels[0].html, "card")[0]


def maps_by_hand(width, filters):
    """[filters, windows] for the second sentence."""
    windows = [PADDED[1, start : start + width].T for start in range(5 - width)]
    kernel = untrained_kernel("random", filters, 3, width)
    return np.maximum([[(window * weights).sum() + 0.5 for window in windows] for weights in kernel], 0)


@pytest.mark.parametrize("pooling", ["max", "mean"])
@pytest.mark.parametrize("mask", [True, False])
def test_every_value_is_drawn_with_what_it_came_from(pooling, mask):
    values = values_of(draw("network", **SMALL, pooling=pooling, mask=mask))
    for order, (width, filters) in enumerate([(1, 5), (2, 2)]):
        for index, feature_map in enumerate(maps_by_hand(width, filters)):
            name, counted = f"{order}-{index}", feature_map[: 3 - width if mask else None]
            for window, value in enumerate(feature_map):
                text, sources = values[f"n{name}-{window}"]
                assert number(text) == pytest.approx(value, abs=0.051)
                assert sources == [f"k{name}", *(f"x{window + at}" for at in range(width))]
            read = [counted.argmax()] if pooling == "max" else range(len(counted))
            assert number(values[f"p{name}"][0]) == pytest.approx(getattr(counted, pooling)(), abs=0.051)
            assert values[f"p{name}"][1] == [f"n{name}-{window}" for window in read]
            assert values[f"j{name}"] == (values[f"p{name}"][0], [f"p{name}"])
    joined = [name for name in values if name.startswith("j")]
    assert [values[f"c{index}"] for index in range(3)] == [(label, joined) for label in "xyz"]


@pytest.mark.parametrize(
    ("given", "shape", "first", "second"),
    [
        ({"format": "CNN1D"}, "[2, 3, 4]", ("[2, 5, 4]", "5 × 3 × 1"), ("[2, 2, 3]", "2 × 3 × 2")),
        ({}, "[2, 1, 4, 3]", ("[2, 5, 4, 1]", "5 × 1 × 1 × 3"), ("[2, 2, 3, 1]", "2 × 1 × 2 × 3")),
        (
            {"along_height": False},
            "[2, 1, 3, 4]",
            ("[2, 5, 1, 4]", "5 × 1 × 3 × 1"),
            ("[2, 2, 1, 3]", "2 × 1 × 3 × 2"),
        ),
        (
            {"format": "CNN1D", "stride": 2, "padding": 1, "dilation": 3},
            "[2, 3, 4]",
            ("[2, 5, 3]", "5 × 3 × 1"),
            ("[2, 2, 2]", "2 × 3 × 2"),
        ),
    ],
)
def test_the_layers_have_the_shapes_and_counts_worked_by_hand(given, shape, first, second):
    scene = draw("parameters", **SMALL, **given, vocabulary=1000)
    assert table_of(scene, "Layers")[1:] == [
        ["Embedding table", shape, "1,000 × 3 = 3,000"],
        ["Convolution of width 1", first[0], f"{first[1]} + 5 = 20"],
        ["Convolution of width 2", second[0], f"{second[1]} + 2 = 14"],
        ["Pool", "[2, 5]", ""],
        ["Pool", "[2, 2]", ""],
        ["Concatenate", "[2, 7]", ""],
        ["Dense", "[2, 3]", "3 × 7 + 3 = 24"],
        ["All, without the table", "", "58"],
        ["All, with the table", "", "3,058"],
    ]
    written = {
        " ".join(each.words) for each in elements(draw("network", **SMALL, **given).panels[0].html, "shape")
    }
    assert written >= {shape, first[0], second[0], "[2, 5]", "[2, 7]", "[2, 3]", "[3, 7]"}


def test_the_count_explains_the_row_that_is_not_a_word_of_the_sentences():
    assert "each of 3 words, one of which stands for all unknown" in draw("parameters", text="a b a").caption
    assert "each of 100 words. " in draw("parameters", text="a b a", vocabulary=100).caption


def test_the_link_of_a_question_shows_its_answer():
    kinds = {exercise.key: exercise.variants(seed=1, count=2) for exercise in EXERCISES}
    said = {
        "parameters": "The convolution has {:,} weights",
        "dilated-length": "The kernel has {} window",
        "image-size": "fits in {} position",
    }
    for key, sentence in said.items():
        for question in kinds[key]:
            assert sentence.format(question.answer) in summary_of(open_page(question.path, **question.query))
    for question in kinds["feature-value"]:
        index = int(numbers_in(question.text[2])[0])
        assert (
            draw("kernel", **{k: v for k, v in question.query.items() if k != "view"}).columns()["score"][
                index
            ]
            == question.answer
        )


def test_the_format_changes_the_shapes_and_no_number():
    scenes = [
        scene_of(Settings(TRAINED | each)) for each in ({"format": "CNN1D"}, {}, {"along_height": False})
    ]
    assert values_of(scenes[0]) == values_of(scenes[1]) == values_of(scenes[2])
    assert len({scene.summary for scene in scenes}) == 1
    assert len({tuple(scene.columns()["output"]) for scene in scenes}) == 3


@pytest.mark.parametrize("given", [TRAINED, {"text": EXAMPLE}, TRAINED | {"padding": 2}])
def test_twelve_words_show_every_window(given):
    scene = scene_of(Settings(given))
    _, filters, *windows = zip(*scene.columns()["output"][:3], strict=True)
    assert sum(name.startswith("n") for name in values_of(scene)) == np.dot(filters, windows[0]) >= 60
    assert "Drawn" not in scene.caption
    assert check_scene(scene) < 100_000


@pytest.mark.parametrize("pooling", ["max", "mean"])
def test_the_drawn_answer_and_accuracy_are_those_of_the_trained_classifier(pooling):
    settings = Settings(TRAINED | {"pooling": pooling, "text": "Zzz, a rude waiter"})
    chosen, (texts, held_out) = networks.chosen_network(settings), hold_out(samples().value)
    classifier = chosen.learned.classifier
    assert Drawn(chosen).result.probabilities == pytest.approx(
        classifier.predict(["Zzz, a rude waiter"])[0], abs=1e-6
    )
    answers = np.array(classifier.classes)[classifier.predict(held_out.texts).argmax(axis=1)]
    accuracy = np.mean(answers == held_out.labels)
    # Guessing passes 60% on 156 texts less than once in 100 tries. A mean-pool learns less well.
    assert accuracy > {"max": 0.7, "mean": 0.6}[pooling]
    assert set(texts.texts).isdisjoint(held_out.texts)
    assert f"right on {accuracy:.0%} of held-out texts" in scene_of(settings).summary
    assert "no vector: zzz." in scene_of(settings).caption


def test_a_network_is_trained_once_whatever_the_sentence_or_the_format(monkeypatch):
    scene_of(Settings(TRAINED))
    monkeypatch.delattr(trained, "train_small")
    assert "answers" in scene_of(Settings(TRAINED | {"text": "good", "format": "CNN1D", "stride": 2})).summary
    assert "are random" in draw("kernel", weights="trained", width=5).caption
    assert not any(view.live for view in LESSON.tabs()["Network"])


def test_a_filters_phrases_are_its_best_windows_in_the_training_texts():
    learned = networks.chosen_network(Settings(TRAINED)).learned
    weights, rows = learned.classifier.weights, learned.classifier.vocabulary
    scores = {
        " ".join(words[at : at + 3]): (
            weights["vectors"][[rows[word] for word in words[at : at + 3]]].T * weights["kernel3"][1]
        ).sum()
        for words in map(tokenize, hold_out(samples().value)[0].texts)
        for at in range(len(words) - 2)
    }
    best = sorted(scores, key=scores.get, reverse=True)[:5]
    assert re.findall("“(.*?)”", " ".join(card_of(TRAINED, "k1-1").words)) == best
    assert f"“{best[0]}”" in " ".join(
        " ".join(each.words) for each in elements(scene_of(Settings(TRAINED)).panels[0].html, "phrase")
    )


@pytest.mark.parametrize("name", ["n0-1-2", "n1-0-7", "n2-0-8", "n2-1-5", "c0", "c1"])
def test_the_arithmetic_checks_on_a_calculator(name):
    card, scene = card_of(TRAINED, name), scene_of(Settings(TRAINED))
    terms = np.reshape(
        [n for cell in elements(card, "td") for n in numbers_in(" ".join(cell.words))], (-1, 3)
    )
    assert len(terms) == (6 if name[0] == "c" else 6 * (2 + int(name[1])))
    assert terms[:, 0] * terms[:, 1] == pytest.approx(terms[:, 2], abs=5.1e-5)
    total, bias, score, *_ = numbers_in(" ".join(elements(card, "p")[0].words))
    assert (terms[:, 2].sum(), total + bias) == (pytest.approx(total), pytest.approx(score, abs=0.005))
    if name[0] == "n":
        assert number(values_of(scene)[name][0]) == max(score, 0)
    else:
        own, _, other, chance = numbers_in(" ".join(elements(card, "p")[1].words))
        assert (round(own, 2), round(100 / (1 + np.exp(other - own)), 1)) == (score, chance)


def test_every_value_has_an_explanation_that_leads_only_to_values():
    values = values_of(draw("network", **SMALL))
    for name in values:
        assert {button.marks["data-click"] for button in elements(card_of(SMALL, name), "button")} <= {
            "close",
            *values,
        }
    assert not elements(draw("network", explain="<b>").panels[0].html, "card")


def test_a_large_run_of_train_says_what_is_left_out():
    texts = samples().value
    corpus = engine.Corpus(texts.texts[:60], [f"<{index % 6}>" for index in range(60)])
    run = engine.train(
        corpus, corpus, "cnn2d", hidden=20, epochs=1, widths=(5, 2), max_length=18, pool="mean", mask=False
    )
    settings = Settings(TRAINED | {"run": "b", "text": texts.texts[2]})
    offer_runs(
        settings.visitor,
        lambda _, key: TrainedRun("Run B", run.classifier, 0.5, corpus) if key == "b" else None,
    )
    scene = scene_of(settings)
    assert Drawn(networks.chosen_network(settings)).result.probabilities == pytest.approx(
        run.classifier.predict(texts.texts[2:3])[0], abs=1e-6
    )
    assert settings[MASK] is False
    assert scene.summary.startswith("Run B answers")
    for left_out in "14 of 18 columns", "6 of 16 numbers", "Of 40 filters", "Of 6 classes, the 4":
        assert left_out in scene.caption
    assert check_scene(scene) < 100_000
    assert settings.but({TEXT: None})[TEXT] in corpus.texts
    with pytest.raises(engine.InputError, match="does not have"):
        scene_of(Settings(TRAINED | {"run": "b"}))


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"filters": FILTERS.parse("1,2")}, "2 numbers for 3 kernel widths"),
        (TRAINED | {"filters": 9}, "up to 8 filters"),
        (TRAINED | {"text": "zzz"}, "no vector for any"),
    ],
)
def test_a_refusal_says_why(given, cure):
    with pytest.raises(engine.InputError, match=cure):
        scene_of(Settings(given))


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({}, TRAINED | SIZES),
        ({"filters": "3"}, {"weights": "trained", "widths": "2,3,4", "vector_size": "6"}),
        ({"weights": "negative"}, {}),
        ({"vector_size": "300"}, {}),
    ],
)
def test_the_tab_chooses_trained_weights_but_keeps_what_the_link_has(given, written):
    app = open_page("layouts", view="kernel", **given)
    app.session_state["tabs"] = "Network"
    assert link_of(app.run()) == {"view": "network", **given, **written}


def test_reset_gives_what_choosing_the_tab_gives():
    app = open_page("layouts", view="network", weights="negative", filters="5", text="a b")
    assert link_of(app.button(key="reset").click().run()) == TRAINED | SIZES
    assert "answers" in summary_of(app)


def test_a_lock_on_the_weights_holds_against_the_tab_and_reset():
    app = open_page("layouts", view="kernel", lock="weights")
    app.session_state["tabs"] = "Network"
    assert link_of(app.run()) == {"view": "network", "lock": "weights"}
    assert link_of(app.button(key="reset").click().run()) == {"view": "network", "lock": "weights"}


@pytest.mark.parametrize(("code_for", "is_trained"), [("parameters", False), ("kernel", True)])
def test_the_way_back_from_a_networks_code_changes_no_setting(code_for, is_trained):
    app = open_page("layouts", view="code", code_for=code_for)
    app.session_state["tabs"] = "Network"
    assert ("weights" in link_of(app.run())) == is_trained


def test_the_reason_for_an_answer_quotes_only_words_of_the_sentence():
    assert "for “terrible”." in scene_of(Settings(TRAINED | {"text": "terrible", "padding": 1})).summary


@pytest.mark.parametrize("weights", ["trained", "random"])
@pytest.mark.parametrize(("widths", "padding"), [("12345", 4), ("234", 0)])
def test_the_heaviest_networks_are_small_scenes(weights, widths, padding):
    given = {"text": "unfortunately everything disappointed everybody " * 5, "explain": "n0-0-1"}
    given |= {"weights": weights, "widths": tuple(widths), "padding": padding, "vector_size": 16}
    assert check_scene(draw("network", **given, filters=3)) < 100_000


@pytest.mark.parametrize(
    ("old", "view", "new"),
    [(("Layers",), "parameters", ("Layers",)), (("Feature maps", "Layers"), "network", ("The network",))],
)
def test_a_stored_step_about_the_table_of_layers_alone_still_shows_that_table(old, view, new):
    step = upgraded(Step("", path="layouts", query={"view": "network"}, show=old))
    assert (step.query["view"], step.show) == (view, new)


def test_a_phrase_never_holds_words_of_two_texts():
    classifier = networks.chosen_network(Settings(TRAINED)).learned.classifier
    apart, together = (engine.Corpus(texts) for texts in (["looks", "terrible"], ["looks terrible"]))
    assert any(trained.PhraseFinder(classifier, together).phrases(2, index) for index in range(2))
    assert not any(trained.PhraseFinder(classifier, apart).phrases(2, index) for index in range(2))


def test_a_dashed_line_of_the_dense_layer_is_a_negative_product():
    wide = elements(scene_of(Settings(TRAINED)).panels[0].html, "wide")[0]
    lines = [path for path in elements(wide, "path") if path.marks.get("data-value") == "c0"]
    products = elements(card_of(TRAINED, "c0"), "td")[2::3]
    negative = [numbers_in(" ".join(cell.words))[0] < 0 for cell in products]
    assert ["takes" in line.classes for line in lines] == negative
    assert set(negative) == {True, False}


def test_parameters_are_counted_without_a_step_of_training(monkeypatch):
    monkeypatch.setattr(engine.Adam, "move", None)
    sizes = {"widths": ("2", "5"), "filters": 7, "vector_size": 9}
    scene = LESSON.view("parameters").draw(Settings(TRAINED | sizes | {"view": "parameters"}))
    # 7 × 9 × (2 + 5) weights and 14 biases; then 14 × 2 weights and 2 biases
    assert "have 455 weights and biases, and the dense layer has 30." in scene.summary

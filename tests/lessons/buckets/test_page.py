import csv
import gc
import io
import json
import re
from collections import Counter

import numpy as np
import pytest

from looplab.engine import Corpus, FixedBucketSampler, padding_share
from looplab.lessons.buckets.controls import EDGES, LENGTHS_ONLY, MAX_LENGTH, RULE
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.plans import chosen_texts
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.train import controls as train
from tests.lessons.buckets.by_hand import rows_drawn
from tests.pages import check_scene, open_page, stage_of, summary_of
from tests.scenes import text_of

EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}
LISTED = [view.key for view in LESSON.views if view.listed]

# Padding in % at batch 32 and 10 buckets, each the mean of 20 sampled epochs, measured apart from this code:
# random batches, DJL as released, equal widths, equal counts, best edges and a full sort.
MEASURED = {
    "sentiment-lengths": (64.6, 64.2, 20.9, 19.7, 10.5, 3.2),
    "sms-lengths": (67.4, 34.8, 34.8, 28.4, 11.8, 2.1),
    "banking77-lengths": (67.4, 58.7, 32.5, 21.0, 8.2, 2.2),
    "inaugural-lengths": (77.7, 73.8, 36.1, 37.3, 17.0, 8.5),
    "10kgnad-lengths": (73.0, 72.7, 38.3, 38.8, 14.0, 11.5),
}


def draw(view, **given):
    return LESSON.view(view).draw(Settings(given))


def rows_of(download):
    return list(csv.DictReader(io.StringIO(download.make().decode("utf-8-sig"))))


def test_the_default_texts_show_the_gain_with_their_credit():
    app = open_page("buckets", batch_size=32)
    assert summary_of(app) == "Over all 3,000 texts, buckets reduce the padding from 65% of the cells to 21%."
    assert any("Kotzias" in element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("corpus", LENGTHS_ONLY)
def test_every_way_is_within_a_point_of_sampled_epochs(corpus):
    shares = re.findall(r"--share:([\d.]+)%", draw("edges", corpus=corpus).panels[1].html)
    del shares[4]  # the user's own edges
    at_random, djl, *others = MEASURED[corpus]
    assert list(map(float, shares)) == pytest.approx([at_random, *others], abs=1)
    warned = re.findall(r"(\d+)% padding", LESSON.snippets(Settings({"corpus": corpus}))[0].notes[0])
    assert float(warned[0] if warned else shares[1]) == pytest.approx(djl, abs=1)


@pytest.mark.parametrize("view", LISTED)
def test_only_the_code_tab_speaks_of_djl(view):
    assert b"DJL" not in pack(draw(view))


def test_the_sawtooth_and_its_explanation():
    scene = draw("count", num_buckets=24)
    teeth = scene.values["padding"][np.array([10, 12, 24, 35, 36]) - 1]
    assert teeth == pytest.approx([0.21, 0.34, 0.51, 0.04, 0.60], abs=0.006)
    assert (scene.values["width"][23], scene.values["edge"][23]) == (71 // 24, 71 - 23 * 2)
    assert scene.summary == "With 24 buckets, 51% of the cells are padding, but with 23 it is only 9%."


def test_the_first_view_explains_a_rise_too():
    assert "rounded down to 2, so the first bucket must hold 25" in draw("batches", num_buckets=24).summary


def test_playing_runs_from_random_batches_to_buckets():
    shares = draw("batches").panels[0].values["percent"] / 100
    assert [shares[0], shares[-1]] == pytest.approx([0.646, 0.209], abs=0.03)


def test_batch_size_one_needs_no_buckets():
    assert "buckets cannot help" in draw("batches", batch_size=1).summary


def test_a_sample_is_stated_and_any_batch_can_join_it():
    assert f"{len(rows_drawn(draw('batches')))} typical texts of the 3,000" in draw("batches").caption
    assert "Point at a row" not in draw("batches").caption  # only their lengths are known
    assert "Point at a row" in draw("batches", corpus="samples").caption
    rows = rows_of(draw("edges").downloads[1])
    longest = max(rows, key=lambda row: int(row["length"]))
    assert "padded to 71" not in text_of(draw("batches"), 0)
    added = text_of(draw("batches", batch=int(longest["batch"])), 0)
    assert f"Batch {longest['batch']}: 65–71 words, padded to 71" in added


def test_the_code_tab_warns_where_released_djl_differs():
    assert "As released, DJL makes other buckets here, with 64%" in LESSON.snippets(Settings())[0].notes[0]
    assert "As released" not in LESSON.snippets(Settings({"num_buckets": 1}))[0].notes[0]


@pytest.mark.parametrize("rule", ["equal_widths", "own"])
def test_the_box_for_edges_is_offered_only_where_typing_in_it_has_an_effect(rule):
    boxes = [
        box for box in open_page("buckets", view="edges", rule=rule).text_input if box.label == EDGES.label
    ]
    assert len(boxes) == (rule == "own")


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"edges": "5, 10"}, "Your own edges are not in use"),
        ({"rule": "own", "num_buckets": 5}, "The number of buckets is not in use"),
        ({"rule": "own", "edges": "500, 1,500"}, "“1,500” is read as two edges. For one edge, write 1500."),
        ({"rule": "own", "edges": "5, 72"}, "No text is longer than 71"),
        ({"rule": "own", "edges": "5, 20", "max_length": 12}, "No text is longer than 12"),
    ],
)
def test_a_setting_of_the_edges_that_has_no_effect_is_named(link, said):
    settings = Settings(link)
    assert all(said in LESSON.view(view).note(settings) for view in LISTED if view != "mask")
    assert any(said in each.proto.body for each in open_page("buckets", view="code", **link).get("html"))


@pytest.mark.parametrize("link", [{}, {"num_buckets": 5}, {"rule": "own", "edges": "5, 71"}])
def test_nothing_is_said_of_edges_that_are_in_use(link):
    assert "edges" not in LESSON.views[0].note(Settings(link))


def test_a_bare_address_opens_on_sentences_in_equal_counts_with_the_rule_in_sight():
    app = open_page("buckets")
    assert summary_of(app).startswith("Over all 782 texts, buckets reduce the padding")
    assert "16 typical texts of the 782 are drawn" in stage_of(app)["caption"]
    assert app.radio(key="rule").value == "equal_counts"


def test_train_gets_the_maximum_length_or_one_that_cuts_nothing(use):
    limit = train.MAX_LENGTH.default
    use(["a " * limit])
    assert LESSON.onward.more(Settings({"max_length": 12})) == {"max_length": "12"}
    assert LESSON.onward.more(Settings()) == {}
    use(["a " * (limit + 1)])
    assert LESSON.onward.more(Settings()) == {"max_length": str(limit + 1)}


def test_lengths_16_to_31_give_two_batches_of_eight(use):
    use(["word " * length for length in range(16, 32)])
    edges, batches = draw("edges", batch_size=8, num_buckets=2).downloads
    assert json.loads(edges.make())["edges"] == [23, 31]
    assert Counter((row["batch"], row["padded_to"]) for row in rows_of(batches)).most_common()[1][1] == 8
    assert {row["padded_to"] for row in rows_of(batches)} == {"23", "31"}
    assert "Every text is drawn" in draw("batches", batch_size=8, num_buckets=2).caption


def test_the_csv_holds_the_samplers_own_epoch():
    given = {"corpus": "samples", "epoch": 3, "seed": 5, "max_length": 20}
    texts = chosen_texts(Settings(given))
    sampler, rng, lengths = FixedBucketSampler(32), np.random.default_rng(5), np.minimum(texts.lengths, 20)
    third = [sampler.sample(lengths, rng) for _ in range(3)][-1]
    rows = rows_of(draw("epochs", **given).downloads[0])
    expected = [(number, index) for number, batch in enumerate(third, 1) for index in batch]
    assert [(int(row["batch"]), int(row["index"])) for row in rows] == expected
    assert 1 - lengths.sum() / sum(int(row["padded_to"]) for row in rows) == padding_share(lengths, third)
    assert rows[0]["text"] == texts.loaded.value.texts[third[0][0]]


def test_users_text_stays_text(use):
    use(["<img src=x onerror=alert(1)>", "=1+1 is two"], ["@a", "b"])
    for html in (draw("batches", batch=1).caption, draw("batches").panels[0].html):
        assert "&lt;img" in html
        assert "<img" not in html
    rows = rows_of(draw("edges", shuffle=False).downloads[1])
    assert (rows[0]["label"], rows[1]["text"]) == ("'@a", "'=1+1 is two")


def test_a_download_does_not_keep_a_dropped_corpus(use):
    use(["first corpus"])
    download = draw("edges").downloads[1]
    use(["second corpus"])
    gc.collect()
    assert b"no longer" in download.make()


def test_a_cap_by_hand(use):
    use(["a", "a b", "a b c", "a b c d e f"])
    scene = draw("cap", batch_size=2, max_length=4, rule="own", edges="2")
    # The longer of a random pair is 2, 3 or 6 with chances 1, 2 and 3 in 6.
    # Buckets pad to 2 and to 6, or to 4 under the cap.
    linear, squared = (trace["y"] for trace in scene.panels[1].data)
    assert linear == pytest.approx(np.array([26, 20, 24, 18]) / 26)
    assert squared == pytest.approx(np.array([130, 70, 120, 60]) / 130)
    assert "removes 2 of 12 words" in scene.caption


def test_labels_that_go_with_length_end_up_apart(use):
    use(["short"] * 8 + ["a long text"] * 8, ["no"] * 8 + ["yes"] * 8)
    values = draw("price", batch_size=4).values
    assert values["alike"][[0, 2]] == pytest.approx([7 / 15, 1])
    assert values["again"][[0, 2]] == pytest.approx([3 / 15, 3 / 7])


def test_without_shuffling_a_batch_stays_together():
    assert set(draw("epochs", shuffle=False).values["together"]) == {"100%"}
    assert draw("epochs").values["together"][1] != "100%"
    assert set(draw("price", shuffle=False).values["again"]) == {1}


def test_clicks_add_and_remove_edges_and_set_the_cap():
    click = draw("edges", num_buckets=3).panels[0].on_click
    assert click(9.8, 0) == {RULE: "own", EDGES: "10, 25, 48"}
    assert click(48.3, 0) == {RULE: "own", EDGES: "25"}
    assert draw("cap").panels[0].on_click(30.2, 0) == {MAX_LENGTH: 30}


@pytest.mark.parametrize("text", ["a", "1.5", "512, 1,024", "-1", "9" * 30, ",".join(map(str, range(101)))])
def test_bad_edges_are_refused(text):
    with pytest.raises(ValueError, match=r"."):
        EDGES.parse(text)


@pytest.mark.parametrize("view", LISTED)
@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["one"], None),
        (["", " "], ["a", "b"]),
        (["", "a " * 400_000, "b"], None),
        (["😀<&" * (n % 90 + 1) + " a" * (n % 70) for n in range(9000)], list(map(str, range(9000)))),
    ],
    ids=["one text", "no tokens", "a huge text", "wide characters and a label each"],
)
def test_odd_corpora_draw_in_few_bytes(view, texts, labels, use):
    use(texts, labels)
    for given in ({}, {"rule": "own", "edges": "0"}, {"rule": "best", "batch_size": 17, "batch": 2}):
        assert check_scene(draw(view, **given), validate=False) < 97_000


def test_a_control_change_neither_reads_nor_tokenizes_again(monkeypatch):
    app = open_page("buckets", corpus="own")
    app.file_uploader[0].upload("mine.txt", b"one\none two\none two three\nand four more words\n").run()
    assert "Every text is drawn" in stage_of(app)["caption"]
    monkeypatch.setattr(Corpus, "__init__", None)
    monkeypatch.setattr(Corpus.lengths, "func", None)
    for view in [*LISTED, "cap"]:
        app.query_params.update(view=view, batch_size="2", num_buckets="2", max_length="3")
        assert not app.run().exception
    assert "removes 1 of 10 words" in stage_of(app)["caption"]


@pytest.mark.parametrize(
    ("name", "numbers", "answer"),
    [
        ("long-tail", {"random": 0.67, "widths": 0.35, "best": 0.12}, "35%"),
        ("batch-order", {"short_first": 0.94, "long_first": 0.06, "mixed": 0.5}, "0.94"),
        ("too-many-buckets", {"few_widths": 0.21, "many_widths": 0.51}, "51%"),
    ],
)
def test_experiments(name, numbers, answer):
    experiment = EXPERIMENTS[name]
    assert {key: experiment.numbers[key] for key in numbers} == pytest.approx(numbers, abs=0.005)
    assert answer in experiment.say(experiment.answer.text)


def test_best_edges_trade_padding_for_short_batches():
    numbers = EXPERIMENTS["too-many-buckets"].numbers
    assert numbers["many_best"] < numbers["few_best"]
    assert numbers["many_short"] >= 2 * numbers["few_short"]


@pytest.mark.parametrize(
    ("name", "trick"),
    [
        ("long-tail", {"batch_size": 1}),
        ("long-tail", {"max_length": 4}),
        ("long-tail", {"shuffle": False}),
        ("long-tail", {"rule": "best"}),
        ("long-tail", {"rule": "own", "edges": "6, 12, 24, 48"}),
        ("long-tail", {"edges": "12, 27, 43"}),
        ("batch-order", {"order": "mixed"}),
        ("batch-order", {"lr": 0.001}),
        ("too-many-buckets", {"num_buckets": 1, "shuffle": False}),
        ("too-many-buckets", {"rule": "best"}),
    ],
)
def test_a_trick_meets_no_goal(name, trick):
    assert not EXPERIMENTS[name].goal.met(Settings({**EXPERIMENTS[name].start.given, **trick}))


def test_the_samples_are_many_varied_and_balanced():
    corpus = chosen_texts(Settings({"corpus": "samples"})).loaded.value
    assert len(set(corpus.texts)) == len(corpus) >= 600
    assert min(Counter(corpus.labels).values()) > 0.45 * len(corpus)
    assert corpus.lengths.max() > 4 * np.median(corpus.lengths)


def test_the_java_has_its_dataset_batchifier_and_settings():
    code = LESSON.snippets(Settings({"batch_size": 8, "shuffle": False, "max_length": 40}))[0].code
    for part in (
        "TextDataset dataset",
        "PaddingStackBatchifier.builder()",
        "(8, 10, false)",
        "Truncator(40)",
    ):
        assert part in code
    assert "edges = {5, 9, 71}" in LESSON.snippets(Settings({"rule": "own", "edges": "9 5"}))[0].code

"""Each view's sentence, checked against what the view draws."""

import math
import re
from dataclasses import replace

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.engine.pacing.listener import Call
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.server.training import Status
from looplab.lessons.train.model.word_order import WordOrderResult
from looplab.lessons.train.views import one_batch
from looplab.lessons.train.views.compare import compare
from looplab.lessons.train.views.curves import curves
from looplab.lessons.train.views.mistakes import mistakes
from looplab.lessons.train.views.sentence import sentence
from looplab.lessons.train.views.slow_motion import slow_motion
from looplab.lessons.train.views.word_order import word_order
from tests.lessons.train.made_up import plan, report, review
from tests.lessons.train.test_sentence import READING, scene_of
from tests.scenes import number, table_of, text_of, trace

few = hypothesis.settings(max_examples=25)
shares = st.integers(0, 156).map(lambda right: right / 156)


def percents(text):
    return [number(each) for each in re.findall(r"[\d.]+%", text)]


def by_hand(right, tested):
    """A whole percentage with a half rounded up, in whole numbers alone."""
    return f"{(200 * right + tested) // (2 * tested)}%"


@hypothesis.given(
    st.sampled_from([8, 40, 200, 800, 4000]), st.floats(0, 1), st.sampled_from([float, np.float32])
)
@hypothesis.example(40, 21 / 40, float)
@hypothesis.example(40, 21 / 40, np.float32)
@hypothesis.example(4000, 0.9998, float)
def test_a_half_goes_up_and_only_all_is_100_percent(tested, share, kind):
    right = round(share * tested)
    made = review(kind(right / tested), tested=tested)
    running = report(made, status=Status.RUNNING)
    result = WordOrderResult(np.array([0.5, kind(right / tested)]), np.ones((2, 2)))
    for scene in curves(report(made), plan()), curves(running, plan()), word_order("mean", result, result):
        said = re.search(r"[\d.]+%", scene.summary)[0]
        assert (number(said) in (0, 1)) == (right in (0, tested))
        if by_hand(right, tested) not in ("0%", "100%"):
            assert said == by_hand(right, tested)


def test_a_lead_is_the_difference_of_the_printed_accuracies():
    scene = compare([report(review(9 / 16)), report(review(0.5), letter="B")], plan())
    assert [row[2] for row in table_of(scene, 1)[1:]] == ["56.3%", "50.0%"]
    assert "by 6.3 points" in scene.summary


@few
@hypothesis.given(shares, shares, shares, st.sampled_from([4, 156, 4000]))
def test_curves(held, seen, baseline, tested):
    scene = curves(report(review(held, seen, tested=tested), baseline=baseline), plan())
    end = {name: trace(scene, "Accuracy", name)["y"][-1] for name in ("held out", "training", "chance")}
    said = scene.summary
    assert f"{by_hand(round(156 * end['held out']), 156)} of held-out" in said
    assert ("no better than chance" in said) == (end["held out"] <= end["chance"])
    assert ("too few" in said) == (0 < (end["held out"] - end["chance"]) * tested**0.5 <= 0.9992)
    assert "overfits" not in said or end["training"] > end["held out"] + 0.05
    drawn = trace(scene, "Accuracy", "baseline")["y"][0]
    assert "baseline" not in said or f"gets {by_hand(round(156 * drawn), 156)}" in said


@few
@hypothesis.given(st.lists(st.integers(1, 99), min_size=9, max_size=9))
def test_mistakes(counts):
    made = review(classes=list("abc"), confusion=np.reshape(counts, (3, 3)), tested=sum(counts))
    scene = mistakes(report(made), plan())
    head, *rows = table_of(scene, "Confusion matrix")
    cells = {(row[0][-1], head[n][-1]): row[n] for row in rows for n in (1, 2, 3)}
    wrong = {pair: int(cell[:-5]) for pair, cell in cells.items() if cell.endswith("wrong")}
    total, most, *pair = re.search(r"gets (\d+) .* For (\d+) labelled “(.)”.*“(.)”", scene.summary).groups()
    assert int(total) == sum(wrong.values())
    assert int(most) == wrong[tuple(pair)] == max(wrong.values())


@few
@hypothesis.given(st.lists(st.integers(0, 100), min_size=3, max_size=3))
def test_sentence(without):
    scene = scene_of(replace(READING, without=np.array(without) / 100))
    under = {word: int(left) for word, left in re.findall(r"([a-z]+)(\d+)%", text_of(scene, "Word by word"))}
    assert percents(scene.summary)[0] == percents(text_of(scene, "Prediction"))[0]
    if named := re.search(r"Leaving out “(\w+)”.* (\d+)%", scene.summary):
        assert under[named[1]] == int(named[2]) == min(under.values()) < 70
    else:
        assert min(under.values()) >= 69


@hypothesis.given(
    st.permutations(["not", "dull", ".", "!", "…"]),
    st.lists(st.integers(1, 99), min_size=3, max_size=3, unique=True),
)
def test_a_punctuation_mark_is_named_only_with_the_reason(tokens, without):
    left = dict(zip(tokens, without, strict=False))
    hypothesis.assume(69 not in without)
    said = scene_of(replace(READING, words=list(left), without=np.array(without) / 100)).summary
    lowering = sorted((token for token in left if left[token] < 69), key=left.get)
    words = [token for token in lowering if token.isalpha()]
    assert re.findall(r"Leaving out “(.*?)”.*? (\d+)%", said) == [
        (word, str(left[word])) for word in words[:1]
    ]
    marks = [(mark, str(left[mark])) for mark in lowering[:1] if mark not in words]
    assert re.findall(r"the mark “(.)” it is (\d+)%, because", said) == marks
    assert ("the most" in said) == bool(words and not marks)


@few
@hypothesis.given(st.sampled_from([1, 3]), st.lists(shares, min_size=6, max_size=6))
def test_compare(seeds, ends):
    runs = [report(*map(review, ends[n : n + seeds]), letter=name) for n, name in ((0, "A"), (3, "B"))]
    scene = compare(runs, plan())
    shown = {row[0]: percents(row[2]) for row in table_of(scene, 1)[1:]}
    if lead := re.match(r"Run (.) leads run (.) by ([\d.]+)", scene.summary):
        ahead, behind = shown[lead[1]], shown[lead[2]]
        assert float(lead[3]) == pytest.approx(100 * (ahead[0] - behind[0]))
        assert ("every seed" in scene.summary) == (seeds > 1 and ahead[1] > behind[2])
    else:
        assert shown["A"][0] == shown["B"][0]


@few
@hypothesis.given(st.lists(st.floats(0.5, 90), min_size=4, max_size=80))
def test_slow_motion(spans):
    moments = np.cumsum(spans)
    calls = [Call("iteration", *pair) for pair in zip(moments[::2], moments[1::2], strict=False)]
    scene = slow_motion(report(review(), given={"timer_ms": 20}, calls=calls), plan())
    work, sleep, period = map(number, re.findall(r"([\d.]+) ms", scene.summary))
    drawn = [np.mean(trace(scene, 0, name)["x"]) for name in ("work", "sleep (ms)")]
    assert [work, sleep] == pytest.approx(drawn, rel=0.01)
    assert work + sleep == pytest.approx(period, rel=0.005)


@few
@hypothesis.given(shares, shares)
def test_word_order(mine, mean):
    scene = word_order(
        "lstm", *(WordOrderResult(np.array([0.5, end]), np.ones((2, 2))) for end in (mine, mean))
    )
    drawn = [trace(scene, 0, name)["y"][-1] for name in ("mean of vectors", "LSTM")]
    assert percents(scene.summary) == pytest.approx(drawn, abs=0.0051)


def loss_by_hand(w):
    """ln(1 + e^(−z)) for a positive text, and ln(1 + e^z) for a negative one."""
    return sum(math.log1p(math.exp(w * signed)) for signed in (-1, -1.5, -1, 0.5)) / 4


@few
@hypothesis.given(st.integers(-300, 500).map(lambda n: n / 100))
@hypothesis.example(1.6)
@hypothesis.example(1.7)
def test_the_four_views_of_one_batch(w):
    def numbers(text):
        return [number(each) for each in re.findall(r"−?\d+(?:\.\d+)?(?:e−?\d+)?", text)]

    def near(value):
        return pytest.approx(value, rel=0.005, abs=1e-7)

    settings, slope = Settings({"w": w}), (loss_by_hand(w + 1e-6) - loss_by_hand(w - 1e-6)) / 2e-6
    scene = one_batch.predictions(settings)
    assert numbers(scene.summary)[1] == (3 if w > 0 else 1 if w < 0 else 0)
    for (*_, z, p, _), x in zip(table_of(scene, 0)[1:], (1, 1.5, -1, 0.5), strict=True):
        assert [number(z), number(p)] == near([w * x, 1 / (1 + math.exp(-w * x))])

    scene = one_batch.losses(settings)
    assert [numbers(scene.summary)[1], *trace(scene, 1, "now")["y"]] == near([loss_by_hand(w)] * 2)
    assert numbers(text_of(scene, 0))[-1] == near(loss_by_hand(w))

    scene = one_batch.chain_rule(settings)
    assert [numbers(scene.summary)[0], numbers(text_of(scene, 0))[-1]] == near([slope] * 2)
    assert np.diff(trace(scene, 1, "slope")["y"])[0] / 2 == near(slope)
    assert ("larger" in scene.summary) == (slope < 0)
    for *_, a, b, c, product in table_of(scene, 0)[1:]:
        assert number(a) * number(b) * number(c) == near(number(product))

    scene = one_batch.update(settings)
    said = numbers(scene.summary)
    assert [said[0], said[-1]] == near([loss_by_hand(w), loss_by_hand(w - 2 * slope)])
    assert len(set(said)) == len(said)  # never "from 0.48 to 0.48"
    assert ("close to zero" in scene.summary) <= (abs(slope) < 0.03)
    assert [numbers(text_of(scene, 0))[-1], *trace(scene, 1, "after the update")["x"]] == near(
        [w - 2 * slope] * 2
    )


@pytest.mark.parametrize(
    ("status", "diverged", "word"),
    [(Status.STOPPED, None, "stopped"), (Status.DONE, "It broke.", "diverged")],
)
@pytest.mark.parametrize("given", [{}, {"timer_ms": 5}])
def test_a_run_that_ended_early_is_marked_in_every_view(status, diverged, word, given):
    run = report(review(epochs=2, diverged=diverged), status=status, given=given)
    scenes = [view(run, plan()) for view in (curves, mistakes, slow_motion)]
    for scene in *scenes, compare([run], plan()), sentence(run, plan(), list("abc"), READING):
        assert word in scene.summary + scene.warning


@pytest.mark.parametrize("abandoned", [False, True])
@pytest.mark.parametrize("given", [{}, {"timer_ms": 5}])
def test_every_view_blames_the_connection_only_if_it_was_lost(abandoned, given):
    run = report(review(epochs=2), status=Status.STOPPED, given=given, abandoned=abandoned)
    scenes = [view(run, plan()) for view in (curves, mistakes, slow_motion)]
    for scene in *scenes, compare([run], plan()), sentence(run, plan(), list("abc"), READING):
        assert ("connection to this page was lost" in scene.summary + scene.warning) == abandoned

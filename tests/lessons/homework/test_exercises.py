import math
import re
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import pytest

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.exercise_text import exercises_of
from looplab.lessons.kit.declare.exercise import MOST_VARIANTS, Exercise, UsualMistake, Variant
from looplab.lessons.kit.declare.link_keys import link_controls
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.settings import from_link
from tests.lessons.homework.student import numbers, solve
from tests.pages import open_page
from tests.scenes import text_of

KINDS = exercises_of(COURSE)
each_kind = pytest.mark.parametrize("key", KINDS)


@cache
def questions(key):
    """A question of each of 30 seeds, and then the largest homework."""
    return [KINDS[key].practice(seed) for seed in range(30)] + KINDS[key].variants(7, MOST_VARIANTS)


def test_no_two_kinds_have_one_key():
    assert len(KINDS) == sum(len(lesson.exercises) for lesson in COURSE.lessons)


@each_kind
def test_the_answer_follows_from_the_text(key):
    for question in questions(key):
        assert question.answer == pytest.approx(solve(key, question), abs=1e-6), question.text


@each_kind
@pytest.mark.parametrize("form", [".4g", ".3f"])
def test_honest_rounding_is_accepted(key, form):
    for question in questions(key):
        by_hand = solve(key, question, lambda exact: float(format(exact, form)))
        assert question.accepts(round(by_hand, 3)), question.text
        assert question.accepts(round(question.answer, 2))


@each_kind
def test_each_usual_mistake_is_rejected_and_named(key):
    for question in questions(key):
        assert len(question.mistakes) >= 2
        for mistake in question.mistakes:
            wrong = round(solve(key, question, lambda exact: float(f"{exact:.4g}"), mistake), 3)
            assert not question.accepts(wrong), (question.text, mistake)
            assert question.mistake_behind(wrong) is mistake, (question.text, mistake)


@each_kind
def test_an_answer_survives_four_decimals(key):
    for question in questions(key):
        assert abs(question.answer) >= 0.1
        assert question.tolerance or question.answer == int(question.answer)


def calculator(text):
    text = re.sub(r"√([\d.]+)", r"sqrt(\1)", text).replace("²", "**2").translate(str.maketrans("×−", "*-"))
    return eval(text, vars(math) | {"σ": lambda z: 1 / (1 + math.exp(-z))})


@each_kind
def test_the_working_checks_on_a_calculator_and_ends_at_the_answer(key):
    for question in questions(key):
        sums = [line.split(" = ")[1:] for line in question.working if not line.endswith(".")]
        for calculation, printed in sums:
            result = calculator(printed)
            half_a_digit = 0.5001 * 10 ** (math.floor(math.log10(abs(result))) - 3) if result else 1e-9
            allowed = half_a_digit if question.tolerance else 0
            assert abs(calculator(calculation) - result) <= allowed, (calculation, printed)
        assert abs(calculator(sums[-1][1]) - question.answer) <= allowed


def parts_of(question):
    address = urlsplit(question.link("https://example.edu/"))
    return address.path.lstrip("/"), dict(parse_qsl(address.query))


@each_kind
def test_the_link_opens_a_scene_that_holds_the_answer(key):
    for question in questions(key)[:30]:
        path, query = parts_of(question)
        settings, notices = from_link(query, link_controls(COURSE[path]))
        assert (notices, set(settings.given)) == ([], set(query))
        scene = COURSE[path].view(query["view"]).draw(settings)
        assert not scene.warning, query
        panels = [text_of(scene, k) for k, panel in enumerate(scene.panels) if isinstance(panel, Markup)]
        text = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join([scene.summary, text_of(scene), *panels]))
        if key == "output-length":  # a small whole number could stand anywhere by chance
            assert f"[1, {query['filters']}, {question.answer}]" in text
        if key in ("padding", "period"):
            assert question.answer in numbers(scene.summary.replace(",", ""))
        # A page prints at least three digits.
        digit = 10 ** (math.floor(math.log10(abs(question.answer))) - 2) if question.tolerance else 0
        assert any(abs(shown - question.answer) <= 0.51 * digit for shown in numbers(text)), query


@each_kind
def test_the_app_opens_the_link_without_a_notice(key):
    path, query = parts_of(questions(key)[0])
    app = open_page(path, **query)
    assert not app.warning
    assert not app.error


@each_kind
def test_variants_differ_and_a_seed_repeats_them(key):
    homework = questions(key)[30:]
    assert len({tuple(question.text) for question in homework}) == MOST_VARIANTS
    assert KINDS[key].variants(7, 3) == homework[:3]
    assert KINDS[key].variants(8, 3) != homework[:3]


def test_practice_does_not_give_away_the_homework_of_its_seed():
    kind = KINDS["lstm-step"]
    assert all(kind.practice(seed) not in kind.variants(seed, 3) for seed in range(3))


@pytest.mark.parametrize("count", [0, MOST_VARIANTS + 1])
def test_a_count_past_the_limit_is_refused(count):
    with pytest.raises(InputError, match="count"):
        KINDS["period"].variants(0, count)


def test_a_kind_whose_mistake_gives_the_answer_is_refused():
    unfair = Variant(
        ["2 + 2?"], 4, working=[], mistakes=[UsualMistake(4, "You multiplied.")], path="", query={}
    )
    with pytest.raises(ValueError, match="too few fair questions"):
        Exercise("sum", "A sum", lambda _: unfair).practice(0)

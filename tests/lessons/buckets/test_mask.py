"""The mask view, against calculations by hand."""

import re
from math import exp

import hypothesis
import pytest
from hypothesis import strategies as st

from looplab import lessons
from looplab.engine import InputError
from looplab.lessons.buckets.controls import EXTRA_PADDING, OPERATION, ROW, SENTENCES
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.model.typed_sentences import read_sentences
from looplab.lessons.kit.declare.settings import Settings
from tests.guides import step
from tests.lessons.buckets.by_hand import draw
from tests.pages import open_page, summary_of
from tests.scenes import number, text_of

# With one extra column and 2 in the padding, the rows are −1 −3 2 2 and 4 0.5 −1.5 2.
BATCH = {"sentences": "too=-1 slow = -3\n4, 0.5, -1.5", "extra_padding": 1, "pad_value": 2}
EXPERIMENT = LESSON.experiment("padding-gets-attention")


def lanes(scene):
    """The HTML of the lane without the mask, and of that with it."""
    return scene.panels[0].html.split('<div class="lane ')[1:]


def line(lane, name):
    cells = re.search(f'data-part="{name}">(.*?)</div>', lane)[1]
    return re.findall("<(?:span|em)>(.*?)</", cells)


def results(scene):
    return [re.search("class=result>.*?<b>(.*?)</b>", lane)[1] for lane in lanes(scene)]


@pytest.mark.parametrize(
    ("operation", "first", "second", "working"),
    [
        ("mean", ["0", "−2"], ["1.25", "1"], ["(−1 − 3 + 2 + 2) ÷ 4 cells", "(−1 − 3) ÷ 2 words"]),
        ("max", ["2", "−1"], ["4", "4"], ["x −1 −3 −∞ −∞"]),
        ("softmax", ["97%", "0%"], ["12%", "0%"], ["eˣ ÷ 15.2", "eˣ ÷ 0.4178", "weight 88% 12% 0% 0%"]),
        ("loss", ["2", "2"], ["2", "2"], ["(8 + 8) ÷ 8 cells", "(4 + 6) ÷ 5 words"]),
    ],
)
def test_each_operation_without_and_with_the_mask(operation, first, second, working):
    scene = draw("mask", **BATCH, operation=operation)
    assert results(scene) == first
    assert results(draw("mask", **BATCH, operation=operation, row=2)) == second
    assert line(lanes(scene)[1], "mask") == ["1", "1", "0", "0"]
    assert all(each in text_of(scene, 0) for each in working)
    assert all(each in scene.summary for each in first)


def test_zeros_in_the_padding_make_the_loss_look_smaller():
    assert results(draw("mask", **BATCH | {"pad_value": 0}, operation="loss")) == ["1.25", "2"]


def test_each_sentence_has_its_results_beside_it():
    text = text_of(draw("mask", **BATCH), 0)
    assert "1 too −1 slow −3 pad 2 pad 2 0 −2 2 4 0.5 −1.5 pad 2 1.25 1 " in text


def test_the_bars_and_the_line_are_drawn_to_scale():
    plain, masked = lanes(draw("mask", sentences="4, 2", extra_padding=2))
    assert re.findall(r"height:([\d.]+)%", plain) == ["100.0", "50.0", "0.0", "0.0"]
    assert "--level:62.5%;--across:4" in plain  # 1.5 of 4, measured from the top
    assert "--level:25.0%;--across:2" in masked


numbers = st.lists(
    st.lists(st.integers(-990, 990).map(lambda n: n / 10), min_size=1, max_size=10), min_size=1, max_size=4
)


def typed(rows):
    return "\n".join(", ".join(map(str, row)) for row in rows)


@hypothesis.given(numbers, st.sampled_from(list(OPERATION.options)), st.integers(1, 6), st.integers(-9, 9))
def test_no_padding_moves_anything_in_the_masked_lane(rows, operation, extra, pad_value):
    def masked(**given):
        lane = lanes(draw("mask", sentences=typed(rows), operation=operation, **given))[1]
        return re.sub("<em>.*?</em> ", "", lane)

    assert masked(extra_padding=extra, pad_value=pad_value) == masked(extra_padding=0)


@hypothesis.given(numbers, st.integers(0, 6), st.integers(-9, 9))
def test_the_printed_working_checks_on_a_calculator(rows, extra, pad_value):
    given = {"sentences": typed(rows), "extra_padding": extra, "pad_value": pad_value}
    for operation in ("mean", "loss"):
        scene = draw("mask", **given, operation=operation)
        for lane, result in zip(lanes(scene), results(scene), strict=True):
            terms, count = re.search(r"\((.*?)\) ÷ <b>(\d+)", lane).groups()
            assert number(result) == pytest.approx(eval(terms.replace("−", "-")) / int(count), 0.005, 1e-9)
    for lane in lanes(draw("mask", **given, operation="softmax")):
        powers, total = list(map(number, line(lane, "powers"))), number(re.search("÷ <b>(.*?)<", lane)[1])
        assert total == pytest.approx(sum(powers), rel=0.0005)
        assert list(map(number, line(lane, "values"))) == pytest.approx([p / total for p in powers], abs=0.01)


def test_the_sentence_says_why_the_mask_changes_nothing():
    assert "no padding" in draw("mask", extra_padding=0, row=2).summary
    assert "no pad cell is larger" in draw("mask", operation="max", row=2).summary


def test_a_line_is_a_list_of_numbers_only_if_it_has_no_word():
    listed, named, marks = read_sentences("[1e-3, −2]\ne=2\n:-) !")
    assert (listed.numbers, named.words, named.numbers, marks.words) == (
        [0.001, -2],
        ["e"],
        [2],
        [":-)", "!"],
    )


def test_a_word_has_one_number_wherever_it_stands():
    first, second = read_sentences("Good film\n\n a good 好=2.5 in 1999")
    assert first.numbers[0] == second.numbers[1] != 0
    assert (second.words[2:], second.numbers[2]) == (["好", "in", "1999"], 2.5)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (" ", "1 to 4 sentences"),
        ("a\nb\nc\nd\ne", "1 to 4 sentences"),
        ("a\n" + "word " * 11, "Sentence 2 has 11 words"),
        ("good=", "between a word and its number"),
        ("=2 good", "between a word and its number"),
        ("good=fine", "“fine” is not a number"),
        ("good=100", "from −99 to 99"),
        ("1, 0.1234", "at most 3 decimals"),
    ],
)
def test_bad_sentences_are_refused_with_the_reason(text, why):
    with pytest.raises(InputError, match=why):
        SENTENCES.parse(text)


def test_a_refused_entry_stays_in_its_box_and_the_figure_keeps_the_last():
    app = open_page("buckets", view="mask", sentences="4, 2")
    app.text_area(key="sentences").set_value("good=").run()
    assert "between a word and its number" in app.warning[0].value
    assert app.text_area(key="sentences").value == "good="
    assert "1.5 without the mask, and 3 with it" in summary_of(app)


def test_words_stay_text_and_never_reach_the_code():
    settings = Settings({"sentences": "<img src>"})
    assert "&lt;img" in LESSON.view("mask").draw(settings).panels[0].html
    assert not any("img" in each.code for each in LESSON.view("mask").snippets(settings))


def test_a_click_chooses_a_sentence_and_a_missing_one_is_named():
    assert draw("mask").panels[0].on_click("3") == {ROW: 3}
    assert draw("mask", row=4).warning == "There is no sentence 4: the batch has 3 sentences."
    assert not draw("mask", row=3).warning


def test_the_table_has_a_row_for_each_cell():
    table = lessons.show("/buckets?view=mask&sentences=a%3D4+b%3D2&extra_padding=1").data
    assert table.to_dict("list") == {
        "sentence": [1, 1, 1],
        "position": [1, 2, 3],
        "word": ["a", "b", ""],
        "x": [4, 2, 0],
        "mask": [1, 1, 0],
        "without_mask": [2] * 3,
        "with_mask": [3] * 3,
    }


def test_the_experiment_by_hand():
    total = exp(2) + exp(1) + 6
    assert EXPERIMENT.numbers["share"] == pytest.approx(6 / total)
    assert 6 / total > exp(1) / total  # as its right answer says
    assert "6 ÷ (7.39 + 2.72 + 6) = 37%" in EXPERIMENT.say(EXPERIMENT.happened)
    assert "%" not in text_of(EXPERIMENT.picture(EXPERIMENT.start), 0)


@pytest.mark.parametrize(
    "trick", [{"pad_value": -4}, {"sentences": "good=9 film=9"}, {"pad_value": -4, "extra_padding": 0}]
)
def test_a_trick_does_not_meet_the_goal(trick):
    assert not EXPERIMENT.goal.met(Settings({**EXPERIMENT.start.given, **trick}))


def test_the_guides_claims():
    def shown(opened, changes):
        return list(map(number, results(opened.view.draw(opened.settings.but(changes)))))

    mean, largest = step("buckets", 12), step("buckets", 13)
    assert read_sentences(mean.settings[SENTENCES])[0].numbers == [-2, -1]
    assert "stays at −1.5" in mean.text
    assert shown(mean, {EXTRA_PADDING: 1}) == [-0.5, -1.5]
    assert shown(mean, {EXTRA_PADDING: 5}) == [-0.3, -1.5]
    assert shown(largest, {}) == [0, -1]
    plain, masked = shown(largest, {OPERATION: "loss"})
    assert plain < masked


@pytest.mark.parametrize("text", ["[[1,2,3],[4,-5]]", "[[1, 2, 3],\n [4, -5]]", "[\n  [1 2 3]\n  [4 -5]\n]"])
def test_a_batch_can_be_pasted_as_a_list_of_lists(text):
    assert [sentence.numbers for sentence in read_sentences(text)] == [[1, 2, 3], [4, -5]]


@pytest.mark.parametrize("token", ["<pad>", "[PAD]"])
def test_typed_padding_is_not_taken_for_a_word(token):
    with pytest.raises(InputError, match="The page adds the padding"):
        read_sentences(f"the cat {token}")


def test_a_weight_too_small_to_print_is_not_called_zero():
    assert "almost no weight" in draw("mask", operation="softmax", sentences="30 2").summary

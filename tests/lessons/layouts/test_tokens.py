import numpy as np
import pytest

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.controls import UNKNOWN
from looplab.lessons.layouts.lesson import LESSON
from tests.pages import check_scene
from tests.scenes import table_of, text_of
from tests.tiny_tokenizer import tiny_bert

GIVEN = {"text": "a film\nUnplayed films!", "tokenizer": "bert", "stand_ins": "counting", "vector_size": 1}


@pytest.fixture
def bert(tmp_path):
    with tiny_bert(tmp_path):
        yield


def draw(view, **given):
    return LESSON.view(view).draw(Settings(GIVEN | given))


def test_the_pieces_fill_the_tensor(bert):
    batch = make_batch(Settings(GIVEN))
    assert batch.words[1] == ["[CLS]", "un", "##play", "##ed", "film", "##s", "!", "[SEP]"]
    assert batch.padded[..., 0].tolist() == [[1, 2, 3, 4, 0, 0, 0, 0], [1, 5, 6, 7, 3, 8, 9, 4]]
    assert "Padding fills 4 of the 16 token positions" in draw("tensor").summary
    for view in LESSON.views:
        check_scene(draw(view.key))


def test_the_tokenizers_side_by_side(bert):
    scene = draw("tokens")
    assert (
        scene.summary
        == "The batch's longest row has 8 tokens, so T is 8. Padding fills 4 of the 16 positions."
    )
    assert "Words 3 unplayed films ! Characters 15 U n p" in text_of(scene, "The longest sentence")
    assert table_of(scene, "The whole batch")[1:] == [
        ["Words", "[2, 3, 1]", "5", "17%"],
        ["Characters", "[2, 15, 1]", "21", "30%"],
        ["BERT's WordPiece", "[2, 8, 1]", "12", "25%"],
    ]


def test_a_tokenizer_whose_batch_is_too_large_spoils_only_its_own_row():
    scene = draw("tokens", text="long " * 300, tokenizer="words")
    assert [row[1] for row in table_of(scene, "The whole batch")[1:]] == [
        "[1, 300, 1]",
        "empty, or too large",
    ]


def test_a_click_makes_a_piece_unknown_and_known_again(bert):
    assert draw("lookup").panels[0].on_click("0") == {UNKNOWN: "[cls]"}
    assert make_batch(Settings(GIVEN | {"unknown": "[cls] ##s"})).lengths.tolist() == [3, 6]
    assert draw("lookup", unknown="[cls] ##s").panels[0].on_click("0") == {UNKNOWN: "##s"}


@pytest.mark.parametrize(
    ("given", "words", "numbers"),
    [
        ({}, "[CLS] un ##play [SEP]", [1, 5, 6, 4]),
        ({"unknown": "un"}, "[CLS] ##play ##ed [SEP]", [1, 5, 6, 4]),
        ({"unknown": "[sep]"}, "[CLS] un ##play ##ed", [1, 4, 5, 6]),
        ({"unknown": "[sep]", "unknown_words": "replace"}, "[CLS] un ##play UNK", [1, 4, 5, 9]),
    ],
)
def test_a_maximum_length_keeps_the_closing_token(bert, given, words, numbers):
    batch = make_batch(Settings(GIVEN | given | {"max_length": 4}))
    assert (batch.words[1], batch.padded[1, :, 0].tolist()) == (words.split(), numbers)


def test_the_look_up_and_the_java_say_which_tokens_are_cut(bert):
    assert "##play ##edcut filmcut ##scut !cut [SEP]" in text_of(draw("lookup", max_length=4), 0).replace(
        " cut", "cut"
    )
    assert any("`[SEP]`" in note for note in LESSON.snippets(Settings(GIVEN | {"max_length": 4}))[0].notes)


@pytest.mark.parametrize("given", [{}, {"max_length": 5}, {"max_length": 5, "unknown": "[sep]"}])
def test_the_snippet_builds_the_same_pieces(bert, given):
    names, settings = {}, Settings(GIVEN | given | {"format": "CNN1D"})
    exec(LESSON.snippets(settings)[-1].code, names)
    assert np.array_equal(names["features"][:, 0], make_batch(settings).padded[..., 0])


def test_the_page_says_what_it_calls_a_word():
    for view in LESSON.views:
        assert not view.note(Settings())
        assert "each of their characters" in view.note(Settings({"text": "很好吃"}))
        assert "is now one character" in view.note(Settings({"tokenizer": "characters"}))

import pytest

from looplab.engine import InputError
from looplab.lessons.kit.data.tokenizer import TokenizerChooser
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts import batch
from looplab.lessons.layouts.lesson import LESSON
from tests.lessons.layouts.drawn import draw
from tests.pages import check_scene, link_of, open_page, summary_of

each_view = pytest.mark.parametrize("view", [view.key for view in LESSON.views])


def test_a_corpus_gives_way_to_the_text_in_a_link_until_it_is_chosen_again():
    app = open_page("layouts", corpus="samples", text="just these words")
    assert "1 sentence as [1, 1, 3, 4]" in summary_of(app)
    assert app.selectbox(key="corpus").value == "typed"
    app.selectbox(key="corpus").select("samples").run()
    assert "3 sentences" in summary_of(app)
    assert "text" not in link_of(app)


@pytest.mark.parametrize("view", ["tensor", "code"])
def test_typed_sentences_come_back_after_other_texts_but_not_after_a_reset(view):
    app = open_page("layouts", view=view, text="just these words")
    for _ in range(2):
        app.selectbox(key="corpus").select("samples").run()
        app.selectbox(key="corpus").select("typed").run()
        assert link_of(app)["text"] == app.text_area(key="text").value == "just these words"
        assert "1 sentence as" in summary_of(app) if view == "tensor" else "'just'" in app.code[0].value
    assert "text" not in link_of(app.button(key="reset").click().run())


@each_view
def test_typed_text_stays_text(view):
    scene = draw(view, text='<img src=x>\n"&" {row}', labels="<img src=y>, </small>", sentence=0)
    assert not any("<img" in markup for markup in [scene.caption, *(panel.html for panel in scene.panels)])
    shown = [scene.caption, *(panel.html for panel in scene.panels)]
    assert view == "parameters" or any("&lt;" in markup for markup in shown)


@each_view
def test_a_large_batch_is_drawn_in_part_and_says_so(view):
    scene = draw(view, corpus="samples", batch_size=64, vector_size=300, filters=128, padding=4)
    assert "Drawn: the first" in scene.caption or view == "parameters"
    assert check_scene(scene) < 100_000


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"text": " \n"}, "Type a sentence"),
        ({"text": "a", "unknown": "a"}, "replace unknown words"),
        ({"text": "!" * 1500}, "Set a maximum length"),
        ({"widths": ()}, "at least one kernel width"),
    ],
)
def test_a_refusal_names_its_cure(given, cure):
    with pytest.raises(InputError, match=cure):
        draw("network", **given)


def test_huge_texts_are_refused_before_they_are_tokenized(monkeypatch):
    monkeypatch.setattr(batch, "_lines", lambda settings: (["a " * 200_000], [], []))
    monkeypatch.delattr(TokenizerChooser, "chosen")
    with pytest.raises(InputError, match="400,000 characters"):
        draw("tensor", corpus="samples")


def test_training_takes_the_mask():
    assert {control.key for control in LESSON.onward.controls} == {"along_height", "mask"}


def test_training_takes_the_model_from_the_format():
    assert LESSON.onward.more(
        Settings({"format": "RNN", "max_length": 9, "vector_size": 50, "filters": 8})
    ) == {
        "model": "lstm",
        "widths": "3,4,5",
        "max_length": "9",
        "vector_size": "50",
        "hidden": "8",
    }
    assert LESSON.onward.more(Settings()) == {"model": "cnn2d", "widths": "3,4,5"}

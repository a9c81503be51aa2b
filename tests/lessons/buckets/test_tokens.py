import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import tokenizers

from looplab.engine import Corpus
from looplab.lessons.buckets.controls import SENTENCE, TOKENIZER
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.data.tokenizer import CHARACTERS
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.server import hub_tokenizers, sources, vocabulary
from looplab.lessons.server.loaded import store
from tests.lessons.buckets.by_hand import batches_drawn, draw
from tests.pages import check_scene, open_page, summary_of
from tests.scenes import download_of, table_of, text_of
from tests.tiny_tokenizer import DEFINITION, tiny_bert

# In words 1, 2, 2 and 4. In characters 1, 6, 15 and 19. In the tiny tokenizer's pieces 3, 4, 8 and 9.
TEXTS = ["a", "a film", "unplayed films!", "a plays plays plays"]
PAIRS = {"batch_size": 2, "rule": "equal_counts", "num_buckets": 2}


@pytest.fixture
def bert(tmp_path):
    with tiny_bert(tmp_path) as fetch:
        yield fetch


def test_a_sentence_in_pieces_and_the_padding_by_hand(use, bert):
    use(TEXTS)
    scene = draw("tokens", tokenizer="bert", example="Unplayed <b>!", **PAIRS)
    assert (
        "Words 2 Unplayed <b>! Characters 13 U n p l a y e d ␣ < b > ! "
        "BERT's WordPiece 9 [CLS] un ##play ##ed [UNK] [UNK] [UNK] ! [SEP] GPT-2's BPE Not loaded."
    ) in text_of(scene, "One sentence")
    assert scene.panels[0].html.count("class=special") == 5
    # Of the six pairs, the longest text is the longer in 3, the next in 2 and the next in 1.
    # So random batches have 4 × 3 = 12 cells for 9 words, 62 for 41 characters, and 31⅓ for 24 pieces.
    # The two buckets have 12 + 38 cells for characters, and 8 + 18 for pieces.
    # For words they are {1, 2, 2} and {4}, with 2 × 2 + 5/3 + 4 cells on average.
    assert table_of(scene, "All 4 texts")[1:] == [
        ["Words", "2.2", "4", "25%", "7%"],
        ["Characters", "10.2", "19", "34%", "18%"],
        ["BERT's WordPiece", "6.0", "9", "23%", "8%"],
    ]
    assert scene.summary == (
        "The sentence has 9 tokens. The texts have 6.0 tokens on average. Padding fills 23% of random "
        "batches, and 8% of batches from buckets."
    )
    assert scene.panels[0].on_click("gpt2") == {TOKENIZER: "gpt2"}
    assert bert.call_count == 1


def test_every_view_and_file_counts_the_chosen_tokens(use, bert):
    use(TEXTS, list("aabb"))
    given = {"tokenizer": "bert", "shuffle": False, **PAIRS}
    first = batches_drawn(draw("batches", **given), 1)[0]
    assert [(row.length, row.padded[1]) for row in first] == [(3, 4), (4, 4)]  # with [CLS] and [SEP]
    edges = draw("edges", **given)
    assert [row["length"] for row in download_of(edges, ".csv")] == ["3", "4", "8", "9"]
    assert json.loads(download_of(edges, ".json"))["tokenizer"] == "bert"
    assert edges.panels[0].layout["xaxis"]["title"]["text"] == "length (tokens)"
    assert "removes 7 of 24 tokens" in draw("cap", max_length=5, **given).caption
    assert "truncated to a length of 5" in draw("tokens", max_length=5, **given).caption
    assert "the tokens of BERT's WordPiece" in LESSON.snippets(Settings(given))[1].notes[0]
    for view in LESSON.views:
        check_scene(draw(view.key, **given))


@pytest.mark.parametrize("most", [2, 3, 5, 8, 9])
def test_truncation_is_the_librarys_own(most, bert):
    library = tokenizers.Tokenizer.from_str(json.dumps(DEFINITION))
    library.enable_truncation(most)
    assert TOKENIZER.ready()["bert"].truncated(TEXTS[2], most) == library.encode(TEXTS[2]).tokens


def test_a_truncated_row_keeps_its_closing_token(use, bert):
    use(TEXTS[2:])
    given = {"tokenizer": "bert", "max_length": 4, "shuffle": False}
    assert text_of(draw("batches", **given), 0).endswith("[CLS] un ##play [SEP] [CLS] a play [SEP]")
    assert "and the [SEP] at its end" in draw("cap", **given).caption
    assert all("tokens[:-1][:3] + tokens[-1:]" in each.code for each in LESSON.snippets(Settings(given))[1:3])


@pytest.mark.parametrize("chunk", [1, 10, 1000])
def test_chunks_change_no_length(chunk, bert, monkeypatch):
    monkeypatch.setattr(vocabulary, "CHUNK", chunk)
    assert list(TOKENIZER.ready()["bert"].count([*TEXTS, "", "a \ud83d"])) == [3, 4, 8, 9, 2, 4]


def test_a_corpus_is_counted_once_and_within_the_budget():
    counted = []
    tokenizer = replace(CHARACTERS, count=lambda texts: counted.append(1) or map(len, texts))
    loaded = Loaded(Corpus(TEXTS * 5000), "mine", "counted once", True, None)
    loaded.keep()
    before = store().used
    with ThreadPoolExecutor(4) as pool:
        lengths = list(pool.map(tokenizer.lengths, [loaded] * 8))
    assert len(counted) == 1
    assert lengths[-1][:4].tolist() == [1, 6, 15, 19]
    assert store().used - before >= lengths[0].nbytes
    store().drop(loaded.key)


def test_a_corpus_past_the_limit_is_counted_in_words(use, bert, monkeypatch):
    use(TEXTS)
    monkeypatch.setattr("looplab.lessons.kit.data.tokenizer.MOST_CHARACTERS", 41)
    assert not draw("tokens", tokenizer="bert").warning
    use([*TEXTS, "a"])
    scene = draw("tokens", tokenizer="bert")
    assert "limited to texts of 41 characters in all. Words are counted." in scene.warning
    assert "The texts have 2.0 words on average" in scene.summary
    assert [row[0] for row in table_of(scene, "All 5 texts")[1:]] == ["Words", "Characters"]


def test_lengths_alone_cannot_be_tokenized_again():
    for view in ("batches", "tokens", "budget"):
        plain, asked = draw(view, batch_size=32), draw(view, batch_size=32, tokenizer="characters")
        assert "can't be tokenized again" in asked.warning
        assert not plain.warning
        assert view == "tokens" or asked.summary == plain.summary


def test_offline_the_page_says_why_and_goes_on_with_words(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    if isinstance(job := sources.request(hub_tokenizers.TOKENIZERS["gpt2"]), sources.Loading):
        job.done.wait()
    for view in ("tokens", "edges"):  # with the menu in sight, and folded away
        app = open_page("buckets", view=view, corpus="samples", tokenizer="gpt2")
        said = " ".join(each.proto.body for each in app.get("html"))
        assert "set to stay offline" in said
        assert "In use meanwhile: Words" in said
        assert summary_of(app) == summary_of(open_page("buckets", view=view, corpus="samples"))


def test_the_tokenizer_and_the_budget_stay_behind_on_the_way_to_train():
    app = open_page("buckets", corpus="samples", tokenizer="characters", max_tokens=500)
    assert any("token budget is used only" in each.proto.body for each in app.get("html"))
    app.button(key="onward").click().run()
    (told,) = [each.value for each in app.warning if "stayed behind" in each.value]
    assert "Tokenizer; Token budget" in told


def test_a_script_without_spaces_is_drawn_as_it_is_counted(use):
    use(["很好吃", "好 film"])
    (batch,) = batches_drawn(draw("batches", shuffle=False, num_buckets=1), 1)
    assert [(row.length, row.padded[1]) for row in batch] == [(2, 3), (3, 3)]
    scene = draw("one_batch", sentence="这部电影很好")
    assert scene.summary == "The batch has 4 rows × 6 columns = 24 cells, and 15 of them hold a word."
    assert "each of their characters" in scene.caption
    with pytest.raises(ValueError, match="好"):
        SENTENCE.parse("好" * 11)

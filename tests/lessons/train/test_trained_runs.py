"""Another lesson reads a finished run by the key that Train's button puts into the link."""

import pytest

from looplab.engine import InputError
from looplab.lessons.kit.declare.visitor import NOBODY, PrivateError, Visitor
from looplab.lessons.server.trained_runs import trained_run
from looplab.lessons.train.controls import CORPUS
from looplab.lessons.train.runs.data import task
from tests.lessons.train.test_page import QUICK, press, runs_of, upload
from tests.pages import link_of, open_page


def follow_the_button(app):
    link = link_of(app.button(key="draw-network").click().run())
    assert link.items() >= {"view": "network", "weights": "trained"}.items()
    return app.session_state["page"].visitor, link["run"]


def test_a_finished_cnn_is_read_by_its_key_and_only_by_its_own_visitor():
    app = press(open_page("train", **QUICK, model="cnn1d", widths="2,4", corpus="negation"), "train")
    visitor, key = follow_the_button(app)
    run, split = trained_run(visitor, key), task("negation", 20, QUICK["rows"])
    assert run.classifier.design.filters_by_width == {2: 4, 4: 4}
    assert run.texts.texts == split.train.texts
    answers = [run.classifier.classes[n] for n in run.classifier.predict(split.test.texts).argmax(axis=1)]
    assert run.accuracy == sum(map(str.__eq__, answers, split.test.labels)) / len(answers)

    with pytest.raises(InputError, match="Train the model"):
        trained_run(Visitor(), key)
    with pytest.raises(PrivateError):
        trained_run(NOBODY, key)
    runs_of(app).entries.clear()
    with pytest.raises(InputError, match="Train the model"):
        trained_run(visitor, key)


def test_a_run_whose_upload_was_replaced_says_so():
    def texts(word):
        return "text,label\n" + "".join(f"{word} number {n},{'ab'[n % 2]}\n" for n in range(30))

    app = press(upload(texts("first"), model="cnn1d"), "train")
    visitor, key = follow_the_button(app)
    assert trained_run(visitor, key).texts.texts[0].startswith("first")
    CORPUS.own_data(visitor).offer_paste(texts("second"))
    with pytest.raises(InputError, match="no longer has the texts"):
        trained_run(visitor, key)


def test_an_lstm_has_no_such_button():
    app = press(open_page("train", **QUICK), "train")
    assert "draw-network" not in [button.key for button in app.button]

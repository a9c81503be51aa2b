import pytest

from looplab.engine import Corpus
from looplab.lessons.buckets import controls
from looplab.lessons.kit.data import Loaded
from tests.lessons.buckets.by_hand import LABELS, TEXTS


@pytest.fixture
def use(monkeypatch):
    """Makes the chooser give a corpus of the test's own."""
    held = []
    monkeypatch.setattr(type(controls.CORPUS), "data", lambda *_: held[-1])

    def choose(texts, labels=None):
        held[:] = [Loaded(Corpus(texts, labels), "mine", "not in the store", False, None)]

    return choose


@pytest.fixture
def eleven_texts(use):
    use(TEXTS, LABELS)

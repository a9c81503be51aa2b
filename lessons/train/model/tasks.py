"""Two made-up tasks whose answer is known."""

import numpy as np

from looplab.engine.checks import whole
from looplab.engine.corpus import Corpus

THINGS = ("film", "book", "meal", "hotel", "concert", "lecture", "game", "phone", "coffee", "play", "trip")
PRAISE = ("good", "great", "lovely", "superb", "pleasant", "wonderful")
BLAME = ("bad", "awful", "dull", "poor", "dreadful", "terrible")
ADVERBS = ("", "", "really", "very", "so", "exactly")
OPENERS = ("", "", "honestly ,", "in the end", "i thought", "to be fair ,", "my friend said", "on the whole")
CUES = ("red", "blue")
FILLERS = ("then", "we", "walked", "on", "past", "trees", "and", "over", "hills", "by", "a", "long", "road")


def negation(rows: int = 1500, seed: int = 0) -> Corpus:
    """Sentences with one word of praise, one of blame and one "not". Where "not" stands decides the label.

    "the film was not good , it was bad" is negative, and swapping its adjectives makes it positive. No two
    sentences have the same words, so counting words can't help, not even by remembering a sentence.
    """
    rows, rng = whole("rows", rows, 2, 10_000), np.random.default_rng(whole("seed", seed))
    choices = OPENERS, THINGS, PRAISE, BLAME, ADVERBS, ADVERBS
    sentences: dict[frozenset[str], tuple[str, str]] = {}
    while len(sentences) < rows:
        opener, thing, praise, blame, adverb, other = (words[rng.integers(len(words))] for words in choices)
        positive = len(sentences) % 2 == 0
        meant, denied = (praise, blame) if positive else (blame, praise)
        first, second = (f"{adverb} {meant}", f"not {other} {denied}")[:: rng.choice([1, -1])]
        words = f"{opener} the {thing} was {first} , it was {second}".split()
        sentences.setdefault(frozenset(words), (" ".join(words), "positive" if positive else "negative"))
    return Corpus(*zip(*sentences.values(), strict=True))


def long_memory(gap: int = 20, rows: int = 1000, seed: int = 0) -> Corpus:
    """A cue, "red" or "blue", and then `gap` words that say nothing. The label is the cue.

    Up to five such words come before the cue as well, so that the texts differ in length.
    """
    gap, rows = whole("gap", gap, 0, 1000), whole("rows", rows, 2, 10_000)
    rng = np.random.default_rng(whole("seed", seed))
    cues = np.resize(CUES, rows)
    words = np.column_stack([rng.choice(FILLERS, (rows, 5)), cues, rng.choice(FILLERS, (rows, gap))])
    starts = rng.integers(0, 6, rows)
    texts = [" ".join(row[start:]) for row, start in zip(words.tolist(), starts, strict=True)]
    return Corpus(texts, cues.tolist())

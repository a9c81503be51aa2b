"""Reads a few typed sentences, and gives each word one number."""

import re
from dataclasses import dataclass
from zlib import crc32

from looplab.engine.checks import InputError
from looplab.engine.corpus import split_at_spaces
from looplab.lessons.kit.model.typed_numbers import read_number, read_numbers

MOST_SENTENCES = 4
MOST_WORDS = 10  # in a row that is drawn with its words; more would be too narrow to read
LARGEST, DECIMALS = 99, 3  # of a typed number, so that it fits in its cell
# Small and whole, so that sums are easy. None is 0, which would look like padding.
_FROM_SPELLING = (-1, 1, 2, 3, -3, -2)
_PAD_TOKENS = ("<pad>", "[pad]")
_INNER_LIST = r"\[[^\[\]]*\]"


@dataclass(frozen=True)
class Sentence:
    words: list[str]  # each is "" in a line of numbers alone
    numbers: list[float]


def read_sentences(text: str) -> list[Sentence]:
    """A sentence for each line. A word's number comes from its spelling, unless "=" and a number follow it.

    >>> [sentence.numbers for sentence in read_sentences("good=2.5 film=-1\\n3, 0, 4")]
    [[2.5, -1.0], [3.0, 0.0, 4.0]]
    """
    lines = [line for line in _without_nesting(text).splitlines() if line.strip()]
    if not 1 <= len(lines) <= MOST_SENTENCES:
        raise InputError(f"Type 1 to {MOST_SENTENCES} sentences, one on each line.")
    sentences = [_numbers_alone(line) if _is_list(line) else _words(line) for line in lines]
    for row, sentence in enumerate(sentences, 1):
        if not 1 <= len(sentence.words) <= MOST_WORDS:
            raise InputError(
                f"Sentence {row} has {len(sentence.words)} words. It may have 1 to {MOST_WORDS}."
            )
        for number in sentence.numbers:
            if abs(number) > LARGEST or round(number, DECIMALS) != number:
                raise InputError(
                    f"Sentence {row} has the number {number:.10g}. A number may be from −{LARGEST} to "
                    f"{LARGEST}, with at most {DECIMALS} decimals."
                )
    return sentences


def _without_nesting(text: str) -> str:
    """A batch that is written as in Python, such as [[1, 2], [3]], gets a line for each inner list."""
    if not re.fullmatch(rf"\[\s*(?:{_INNER_LIST}[\s,]*)+\]", text.strip()):
        return text
    return "\n".join(" ".join(inner.split()) for inner in re.findall(_INNER_LIST, text))


def _is_list(line: str) -> bool:
    """Whether it has digits and no word. The letter e can be part of a number, as in 1e-3."""
    letters = set(filter(str.isalpha, line.lower()))
    return any(map(str.isdigit, line)) and letters <= {"e"} and "=" not in line


def _numbers_alone(line: str) -> Sentence:
    numbers = list(read_numbers(line))
    return Sentence([""] * len(numbers), numbers)


def _words(line: str) -> Sentence:
    sentence, tokens = Sentence([], []), iter(split_at_spaces(line.replace("=", " = ")))
    for token in tokens:
        if token.lower() in _PAD_TOKENS:
            raise InputError(f"Leave out “{token}”, which would count as a word. The page adds the padding.")
        if token != "=":
            spelling = crc32(token.lower().encode(errors="replace"))
            sentence.words.append(token)
            sentence.numbers.append(_FROM_SPELLING[spelling % len(_FROM_SPELLING)])
        elif sentence.words and (number := next(tokens, "")):
            sentence.numbers[-1] = read_number(number)
        else:
            raise InputError("“=” must stand between a word and its number, as in good=2.")
    return sentence

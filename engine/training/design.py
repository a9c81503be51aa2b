"""The choices that describe a classifier, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass

from looplab.engine.activations.functions import SIGMOID, TANH, Activation, activation
from looplab.engine.checks import flag, number, one_of, refuse, whole
from looplab.engine.tensors.formats import Format

MODELS = ("lstm", "rnn", "cnn1d", "cnn2d", "mean")
POOLS = ("max", "last", "mean")
FORMATS = {"cnn1d": Format.CNN1D, "cnn2d": Format.CNN2D}


@dataclass(frozen=True)
class Design:
    """Everything about a classifier that is chosen and not learned."""

    model: str = "lstm"
    hidden: int = 32  # the units of an LSTM or an RNN, or the filters of each width
    vector_size: int = 16  # of learned vectors
    dropout: float = 0.5  # the share of the word vectors' numbers that each training step zeroes
    max_length: int | None = None  # keep this many of a text's known words
    # A feature is the largest value of a unit or a filter along the text, its mean, or a unit's last value.
    # A CNN has no last value, and takes the largest in its place.
    pool: str = "max"
    gate: Activation = SIGMOID
    cell: Activation = TANH  # a plain RNN has only this one
    out: Activation = TANH
    forget_bias: float = 0.0
    widths: Sequence[int] = (3,)  # of the CNN's kernels, in words
    sentences_along_height: bool = True
    filters: Sequence[int] | None = None  # a number for each of `widths`, in place of `hidden`
    mask: bool = True  # without it, the model reads padding as words whose vectors are 0

    def __post_init__(self) -> None:
        if not isinstance(self.widths, list | tuple) or not self.widths:
            refuse("widths", self.widths, "a list of at least one kernel width, such as (3, 4, 5)")
        checked = {
            "model": one_of("model", self.model, MODELS),
            "hidden": whole("hidden", self.hidden, least=1),
            "vector_size": whole("vector_size", self.vector_size, least=1),
            "dropout": number("dropout", self.dropout, least=0, below=1),
            "max_length": None if self.max_length is None else whole("max_length", self.max_length, least=1),
            "pool": one_of("pool", self.pool, POOLS),
            "forget_bias": number("forget_bias", self.forget_bias, least=-1000, most=1000),
            "widths": tuple(whole("each of widths", width, least=1) for width in self.widths),
            "sentences_along_height": flag("sentences_along_height", self.sentences_along_height),
            "mask": flag("mask", self.mask),
        }
        if self.filters is not None:
            if not isinstance(self.filters, list | tuple) or len(self.filters) != len(self.widths):
                refuse("filters", self.filters, f"a list with one number for each of widths {self.widths}")
            checked["filters"] = tuple(whole("each of filters", count, least=1) for count in self.filters)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if len(set(self.widths)) < len(self.widths):
            refuse("widths", self.widths, "different from one another")
        for name in "gate", "cell", "out":
            activation(name, getattr(self, name))

    @property
    def convolves(self) -> bool:
        return self.model in ("cnn1d", "cnn2d")

    @property
    def recurs(self) -> bool:
        return self.model in ("lstm", "rnn")

    @property
    def filters_by_width(self) -> dict[int, int]:
        """A CNN's number of filters for each width, in the order of its features."""
        return dict(zip(self.widths, self.filters or [self.hidden] * len(self.widths), strict=True))

    def count_features(self, vector_size: int) -> int:
        """How many numbers the encoder gives for each text."""
        if self.model == "mean":
            return vector_size
        return sum(self.filters_by_width.values()) if self.convolves else self.hidden

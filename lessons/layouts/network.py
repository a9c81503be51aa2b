"""From the settings to the network that is drawn: untrained, small and trained, or a run of Train."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from looplab.engine import Corpus, InputError, Vectors
from looplab.engine.tensors.lookup import UNKNOWN_WORD
from looplab.engine.training.classifier import Classifier
from looplab.lessons.kit.data.tokenizer import WORDS
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.layouts import controls as c
from looplab.lessons.layouts.batch import chosen_filters, chosen_layout, chosen_slide, make_batch
from looplab.lessons.layouts.model import trained
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import LayerSummary, TextCNN, layers, untrained_kernel
from looplab.lessons.server.sources import samples
from looplab.lessons.server.trained_runs import trained_run


@dataclass(frozen=True)
class Learned:
    """What training gave."""

    name: str
    classifier: Classifier
    texts: Corpus  # those that it was trained on
    accuracy: float  # on held-out texts

    @cached_property
    def table(self) -> Vectors:
        return trained.table_of(self.classifier)

    @cached_property
    def finder(self) -> trained.PhraseFinder:
        return trained.PhraseFinder(self.classifier, self.texts)


@dataclass(frozen=True)
class Network:
    model: TextCNN
    batch: SentenceBatch
    settings: Settings  # with the look-up's rules that the network was trained with
    learned: Learned | None = None

    @property
    def classes(self) -> list[str]:
        named = list(self.learned.classifier.classes if self.learned else self.batch.texts.classes)
        return named if len(named) > 1 else ["class 0", "class 1"]

    @property
    def layers(self) -> list[LayerSummary]:
        """For the chosen format. An RNN's tensor has the shape that CNN1D's layers take."""
        layout, model = chosen_layout(self.settings), self.model
        return layers(self.batch.padded.shape, layout, model.filters, model.slide, len(model.head_bias))

    @property
    def table_shape(self) -> tuple[int, int]:
        """Of the embedding table: its words, and the size of a vector."""
        words, size = self.batch.texts.vectors.matrix.shape
        return words if self.learned else self.settings[c.VOCABULARY] or words, size

    @property
    def has_row_for_unknown(self) -> bool:
        """Whether `table_shape` counts a row that the unknown words share."""
        vectors = self.batch.texts.vectors
        return UNKNOWN_WORD in vectors.index and self.table_shape[0] == len(vectors.matrix)


def chosen_network(settings: Settings, sizes_only: bool = False) -> Network:
    """With `sizes_only`, nobody waits for training, and the weights mean nothing."""
    return _with_learned_weights(settings, sizes_only) if c.is_trained(settings) else untrained(settings)


def untrained(settings: Settings, filters: dict[int, int] | None = None) -> Network:
    """`filters` has a count for each width, in place of the settings' own."""
    batch, filters = make_batch(settings), filters or chosen_filters(settings)
    size, pattern, classes = batch.padded.shape[2], c.pattern(settings), batch.texts.outputs
    model = TextCNN(
        kernels=[untrained_kernel(pattern, count, size, width) for width, count in filters.items()],
        biases=[np.full(count, settings[c.BIAS]) for count in filters.values()],
        head=np.random.default_rng(0).integers(-9, 10, (sum(filters.values()), classes)) / 10,
        head_bias=np.zeros(classes),
        slide=chosen_slide(settings),
        pooling=settings[c.POOLING],
        masked=settings[c.MASK],
    )
    return Network(model, batch, settings)


def _with_learned_weights(settings: Settings, sizes_only: bool) -> Network:
    if settings[c.RUN]:
        learned = _of_a_run(settings)
    else:
        filters = chosen_filters(settings)
        if c.is_too_large_to_train(settings):
            raise InputError(
                f"This page trains a network with up to {c.MOST_TRAINED_FILTERS} filters of each width, and "
                f"vectors of up to {c.LONGEST_TRAINED_VECTOR} numbers. Choose random weights, or train a "
                "larger network on Train."
            )
        learned = _small(tuple(filters.items()), settings[c.SIZE], settings[c.POOLING], sizes_only)
    design, weights = learned.classifier.design, learned.classifier.weights
    settings = settings.but(
        {
            c.TOKENIZER: WORDS,
            c.UNKNOWN_WORDS: "remove",
            c.UNIT_LENGTH: learned.classifier.frozen is not None,
            c.MAX_LENGTH: settings[c.MAX_LENGTH] or design.max_length or 0,
        }
    )
    model = TextCNN(
        kernels=[weights[f"kernel{width}"] for width in design.widths],
        biases=[weights[f"bias{width}"] for width in design.widths],
        head=weights["head"],
        head_bias=weights["head_bias"],
        slide=chosen_slide(settings),
        pooling="mean" if design.pool == "mean" else "max",
        masked=settings[c.MASK],
    )
    return Network(model, make_batch(settings, learned.table), settings, learned)


@lru_cache(maxsize=32)
def _small(filters: tuple[tuple[int, int], ...], size: int, pooling: str, sizes_only: bool) -> Learned:
    """Trained once for all visitors."""
    texts, held_out = hold_out(samples().value)
    run = trained.train_small(texts, held_out, dict(filters), size, pooling, sizes_only)
    return Learned("The network", run.classifier, texts, np.nan if sizes_only else run.test_accuracy[-1])


def _of_a_run(settings: Settings) -> Learned:
    run = trained_run(settings.visitor, settings[c.RUN])
    if not run.classifier.design.convolves:
        raise InputError(f"{run.name} is not a CNN, so this page can't draw it.")
    return Learned(run.name, run.classifier, run.texts, run.accuracy)

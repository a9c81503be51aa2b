"""The batch, and the layers that read it, for Deeplearning4j."""

import json
from collections.abc import Iterable

import numpy as np

from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout
from looplab.lessons.layouts.controls import MAX_LENGTH, UNIT_LENGTH, UNKNOWN_WORDS
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import Slide
from looplab.lessons.layouts.network import Network
from looplab.lessons.layouts.views.cells import shape

IMPORTS = """import java.util.Arrays;
import java.util.List;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator.Format;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator.UnknownWordHandling;
import org.deeplearning4j.iterator.provider.CollectionLabeledSentenceProvider;
import org.deeplearning4j.models.embeddings.loader.WordVectorSerializer;
import org.deeplearning4j.nn.conf.layers.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;"""


def java(network: Network) -> Snippet:
    batch, settings, model = network.batch, network.settings, network.model
    texts, layout, replace = batch.texts, chosen_layout(settings), settings[UNKNOWN_WORDS] == "replace"
    notes = [
        "`vectors.txt` stands for your word2vec text file, which decides the vector size and which words are "
        "unknown. The default tokenizer splits only at spaces, so the sentences are given already split.",
        "Always set `maxSentenceLength`. Its default of −1 copies no word at all.",
    ]
    if texts.few:
        sentences = _listed(map(" ".join, texts.tokens))
        labels = _listed(texts.labels or ["none"] * len(texts.tokens))
    else:
        sentences, labels = "yourSentences", "yourLabels"
    if texts.closing and settings[MAX_LENGTH]:
        notes.append(
            f"`maxSentenceLength` cuts off a long sentence's `{texts.closing}`, which the page keeps."
        )
    if _drops_the_mask(batch, settings):
        notes.append(
            "This batch has no padding, so Deeplearning4j returns `null` in place of a mask of ones."
        )
    features, mask = (shape(array.shape) for array in batch.laid_out(layout))
    code = f"""{IMPORTS}

List<String> sentences = {sentences};
List<String> labels = {labels};
CnnSentenceDataSetIterator iterator = new CnnSentenceDataSetIterator.Builder(Format.{layout.format.name})
        .sentenceProvider(new CollectionLabeledSentenceProvider(sentences, labels, null)) // null: in order
        .wordVectors(WordVectorSerializer.readWord2VecModel("vectors.txt"))
        .minibatchSize({len(texts.tokens)})
        .maxSentenceLength({settings[MAX_LENGTH] or "Integer.MAX_VALUE"})
        .useNormalizedWordVectors({json.dumps(settings[UNIT_LENGTH])})
        .unknownWordHandling(UnknownWordHandling.{"UseUnknownVector" if replace else "RemoveWord"})
        .sentencesAlongHeight({json.dumps(layout.along_height)})
        .build();
DataSet batch = iterator.next(); // features {features}, mask {mask}"""
    if layout is not RNN:
        code += "\n\n" + "\n".join(
            _layer(batch.padded.shape[2], layout, width, count, model.slide)
            for width, count in model.filters.items()
        )
        kind = "MAX" if model.pooling == "max" else "AVG"
        code += f"\nLayer pool = new GlobalPoolingLayer.Builder(PoolingType.{kind}).build();"
        notes.append(
            "Follow each layer with `pool` in a `ComputationGraph`. The library draws its "
            "own weights. Its mask keeps every window that holds a word, so its pool also sees the windows "
            "that reach into a shorter sentence's padding."
            + " For a pool with no mask, leave the batch's mask out."
            * (not model.masked)
        )
        if model.slide.filled(steps := batch.padded.shape[1], max(model.filters)) > steps:
            notes.append(
                "A kernel here is wider than the batch is long. The page adds zeros to fill one window, but "
                "Deeplearning4j's layer throws an exception."
            )
    return Snippet("Deeplearning4j", code, notes)


def _drops_the_mask(batch: SentenceBatch, settings: Settings) -> bool:
    """The library does when its shortest sentence, before any is cut, is as long as the tensor."""
    found = batch.texts.found
    stays = found.known | (settings[UNKNOWN_WORDS] == "replace")
    return bool(np.bincount(found.text_of[stays])[found.kept].min() == batch.padded.shape[1])


def _listed(strings: Iterable[str]) -> str:
    """A JSON string in ASCII is also a Java string."""
    return f"Arrays.asList({', '.join(map(json.dumps, strings))})"


def _layer(size: int, layout: Layout, width: int, filters: int, slide: Slide) -> str:
    along = width, slide.stride, slide.padding
    if layout is CNN1D:
        builder, dilation = (
            f"Convolution1DLayer.Builder{along}\n        .nIn({size})",
            f"({slide.dilation}, 1)",
        )
    else:
        pairs = (
            zip(along, (size, 1, 0), strict=True) if layout is TALL else zip((size, 1, 0), along, strict=True)
        )
        arrays = ", ".join(f"new int[] {{{down}, {across}}}" for down, across in pairs)
        builder = f"ConvolutionLayer.Builder({arrays})\n        .nIn(1)"
        dilation = f"({slide.dilation}, 1)" if layout is TALL else f"(1, {slide.dilation})"
    builder += f".dilation{dilation}" * (slide.dilation > 1)
    return f"Layer width{width} = new {builder}.nOut({filters}).activation(Activation.RELU).build();"

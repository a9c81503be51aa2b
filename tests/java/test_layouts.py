"""The Layouts lesson's batch and layers in Deeplearning4j, and where its iterator differs from the page."""

import re

import numpy as np
from numpy.testing import assert_allclose

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import (
    chosen_convolution,
    chosen_filters,
    chosen_layout,
    chosen_slide,
    make_batch,
)
from looplab.lessons.layouts.model.layouts import CNN1D, RNN
from looplab.lessons.layouts.model.text_cnn import feature_maps
from looplab.lessons.layouts.network import untrained
from looplab.lessons.layouts.snippets import matrix
from looplab.lessons.layouts.snippets.java import java
from tests.java.programs import Program, as_kernel, as_text, each, java_of, running, strings

FORMATS = [{"format": "RNN"}, {"format": "CNN1D"}, {}, {"along_height": False}]
BATCHES = [
    {},
    {"unknown": "was i loved it", "max_length": 4, "stride": 2, "padding": 1, "filters": 2},
    {"unknown": "too", "unknown_words": "replace", "unit_length": False, "widths": ("1", "2")},
    {"unknown": "too", "unknown_words": "replace"},
    {"text": 'é "so\\\n\nok', "max_length": 2, "vector_size": 2, "labels": "'", "widths": ("1",)},
    {"text": "a b c d e\nf g h i j", "labels": "x, y"},
    {"dilation": 2, "stride": 2, "padding": 1, "widths": ("2", "3"), "pooling": "mean"},
    {"corpus": "samples", "batch_size": 8, "vector_size": 50, "stride": 3, "padding": 4},
]
KEEP_BATCH = """
Runner.keep("features", Tensors.plain(batch.getFeatures()));
Runner.keep("mask", Tensors.plain(batch.getFeaturesMaskArray()));
Runner.keep("labels", Tensors.plain(batch.getLabels()));"""
KEEP_MAPS = """{{
    var network = new org.deeplearning4j.nn.multilayer.MultiLayerNetwork(
            new org.deeplearning4j.nn.conf.NeuralNetConfiguration.Builder().list(width{0}).build());
    network.init();
    Runner.keep("kernels", Tensors.plain(network.getParam("0_W")));
    Runner.keep("maps", Tensors.plain(network.output(batch.getFeatures())));
}}"""


def program_of(given):
    settings = Settings(given)
    batch = make_batch(settings)
    texts, widths = batch.texts, [] if chosen_layout(settings) is RNN else chosen_filters(settings)
    before = f"""var yourSentences = {strings(map(" ".join, texts.tokens))};
var yourLabels = {strings(texts.labels)};"""
    after = KEEP_BATCH + "".join(map(KEEP_MAPS.format, widths))
    files = {"vectors.txt": as_text(texts.vectors.words, texts.vectors.matrix)}
    return Program("Deeplearning4j", java(untrained(settings)).code, before, after, files)


@each(program_of, [layout | batch for layout in FORMATS for batch in BATCHES])
def test_the_tensor_mask_labels_and_maps_are_the_pages(case, kept):
    settings = Settings(case)
    batch, layout = make_batch(settings), chosen_layout(settings)
    features, mask = batch.laid_out(layout)
    assert_allclose(kept["features"][0], features.astype(float), atol=1e-6, strict=True)
    # The library knows only the classes that its sentences have.
    assert_allclose(
        kept["labels"][0], batch.texts.one_hot[:, np.isin(batch.texts.classes, batch.texts.labels)]
    )
    if any("`null`" in note for note in java(untrained(settings)).notes):
        assert kept["mask"] == [None]
    else:
        assert_allclose(kept["mask"][0], mask.astype(float), strict=True)
    for n, width in enumerate([] if layout is RNN else chosen_filters(settings)):
        kernel = as_kernel(kept["kernels"][n], width, None if layout is CNN1D else layout.words_down)
        maps = feature_maps(batch.padded, layout, kernel, np.zeros(len(kernel)), chosen_slide(settings))
        assert_allclose(kept["maps"][n].reshape(maps.shape), np.maximum(maps, 0), atol=1e-5)


@each(program_of, [layout | {"text": "a b", "widths": ("3",)} for layout in FORMATS[1:]])
def test_a_layer_throws_on_a_batch_shorter_than_its_kernel(case, thrown):
    assert re.search(r"Convolution(1D)?Layer.preOutput", thrown)
    assert "wider than the batch" in java(untrained(Settings(case))).notes[-1]


def typed_program(given):
    after = 'Runner.keep("output", Tensors.plain(output)); Runner.keep("pooled", Tensors.plain(pooled));'
    return Program("Deeplearning4j", java_of(matrix.snippets(Settings(given))).code, after=after)


TYPED = {"matrix": "1,2,0,-1;0,1,3,2;2,-5,1,1;1,1,0,2;4,0,7,1", "kernel": "1,0.5;2,-1;0,3"}
ACROSS = {"stride_across": 2, "padding_across": 1, "dilation_across": 2}


@each(
    typed_program, [{}, TYPED, TYPED | ACROSS | {"stride": 2, "padding": 2, "dilation": 2, "pooling": "mean"}]
)
def test_one_convolutions_output_and_pool_are_the_pages(case, kept):
    convolution = chosen_convolution(Settings(case))
    scores = np.array([convolution.scores(index) for index in range(len(convolution.kernels))])
    assert_allclose(kept["output"][0][0], scores, atol=1e-6, strict=True)
    assert_allclose(
        kept["pooled"][0].ravel(), convolution.pools(scores, case.get("pooling", "max"))[1].values, atol=1e-6
    )


def iterating(sentences, options):
    """The first batch of two, where "a" is the only known word."""
    imports = "\n".join(re.findall(r"^import .*", program_of({}).code, re.MULTILINE))
    code = f"""{imports}
var provider = new CollectionLabeledSentenceProvider(
        {strings(sentences)}, {strings("x" * len(sentences))}, null);
DataSet batch = new CnnSentenceDataSetIterator.Builder(Format.CNN1D).sentenceProvider(provider)
        .minibatchSize(2).wordVectors(WordVectorSerializer.readWord2VecModel("vectors.txt")){options}.build().next();"""
    return Program("Deeplearning4j", code, after=KEEP_BATCH, files={"vectors.txt": "a 0.6 0.8\nz 1.0 0.0\n"})


@running(iterating(["a a a", "a"], ""))
def test_without_a_maximum_length_no_word_is_copied(kept):
    assert_allclose(kept["features"][0], np.zeros((2, 2, 3)), strict=True)


@running(iterating(["a", "b", "a a"], ".maxSentenceLength(9)"))
def test_a_later_sentence_takes_the_place_of_a_skipped_one(kept):
    assert kept["mask"][0].tolist() == [[1, 0], [1, 1]]


@running(iterating(["a a a", "a A a,"], ".maxSentenceLength(9)"))
def test_the_default_tokenizer_keeps_case_and_punctuation(kept):
    assert kept["mask"][0].tolist() == [[1, 1, 1], [1, 0, 0]]


@running(
    Program(
        "Deeplearning4j",
        """import org.deeplearning4j.nn.conf.layers.Convolution1DLayer;
var network = new org.deeplearning4j.nn.multilayer.MultiLayerNetwork(
        new org.deeplearning4j.nn.conf.NeuralNetConfiguration.Builder()
                .list(new Convolution1DLayer.Builder(2, 1, 0).nIn(1).nOut(1).build()).build());
network.init();
var mask = org.nd4j.linalg.factory.Nd4j.createFromArray(new float[][] {{1, 1, 1, 0, 0}});
Runner.keep("mask", Tensors.plain(network.getLayer(0).feedForwardMaskArray(mask, null, 1).getFirst()));""",
    )
)
def test_a_convolutions_mask_keeps_every_window_that_holds_a_word(kept):
    assert kept["mask"][0].tolist() == [[1, 1, 1, 0]]  # the page keeps the first two

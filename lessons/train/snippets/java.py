"""The run as a Deeplearning4j network, fed by its sentence iterator."""

from looplab.engine.training.design import FORMATS, Design
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.java_listener import LISTENER_IMPORT, set_listener
from looplab.lessons.train.controls import CELL, EPOCHS, GATE, MODE, SEED, VECTORS, timers_of
from looplab.lessons.train.snippets.notes import one_activation_note
from looplab.lessons.train.snippets.optimizers import for_deeplearning4j

# Those whose name in ND4J's `Activation` is not just ours without its underscore.
ACTIVATIONS = {"AFFINE": "IDENTITY", "THRESHOLD_RELU": "THRESHOLDEDRELU", "SCALED_TANH": "RATIONALTANH"}


def deeplearning4j(settings: Settings, design: Design) -> Snippet:
    layout = FORMATS[design.model].name if design.model in FORMATS else "RNN"
    along = f"\n        .sentencesAlongHeight({str(design.sentences_along_height).lower()})" * (
        layout == "CNN2D"
    )
    shuffler = f"new Random({settings[SEED]})" if settings[SHUFFLE] else "null"
    rates, optimizer, notes = for_deeplearning4j(settings)
    schedule_import = "import org.nd4j.linalg.schedule.*;\n" * bool(rates)
    imports, listener = "", ""
    if timers := timers_of(settings):
        imports, listener = LISTENER_IMPORT, set_listener(settings[MODE], timers)
    code = f"""import java.io.File;
import java.util.Random;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator;
import org.deeplearning4j.iterator.provider.CollectionLabeledSentenceProvider;
import org.deeplearning4j.models.embeddings.loader.WordVectorSerializer;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.MergeVertex;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
{imports}import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
{schedule_import}
// texts and labels are the two fields of train.jsonl, each as a List<String>.
var vectors = WordVectorSerializer.readWord2VecModel(new File("vectors.txt"));
int size = vectors.getWordVector(vectors.vocab().wordAtIndex(0)).length;
var batches = new CnnSentenceDataSetIterator.Builder(CnnSentenceDataSetIterator.Format.{layout})
        .sentenceProvider(new CollectionLabeledSentenceProvider(texts, labels, {shuffler}))
        .wordVectors(vectors)
        .minibatchSize({settings[BATCH_SIZE]})
        .maxSentenceLength({design.max_length}){along}{_preprocessor(design)}
        .build();

{rates}var model = new ComputationGraph(new NeuralNetConfiguration.Builder()
        .seed({settings[SEED] + 1}) // 1 more than the page's, since a seed of 0 does not repeat
        {optimizer}
        .convolutionMode(ConvolutionMode.Same)
        .graphBuilder()
        .addInputs("words")
{_encoder(settings, design)}
        .addLayer("head", new OutputLayer.Builder(LossFunction.MCXENT).activation(Activation.SOFTMAX)
                .nIn({design.count_features(0) or "size"}).nOut(batches.totalOutcomes()).build(), "features")
        .setOutputs("head")
        .build());
model.init();{listener}
model.fit(batches, {settings[EPOCHS]});"""
    return Snippet("Deeplearning4j", code, _notes(settings, design) + notes)


def _preprocessor(design: Design) -> str:
    rate, lines = design.dropout, []
    if rate:
        lines += [
            "// Dropout, for the training batches only. A DropoutLayer would throw on a padded batch.",
            "var words = batch.getFeatures();",
            f"var kept = Nd4j.rand(words.shape()).gte({rate:g}).castTo(words.dataType());",
            f"words.muli(kept).divi({1 - rate:g});",
        ]
    if not design.mask:
        lines.append("batch.setFeaturesMaskArray(null); // The model then reads the padding too.")
    body = "".join(f"\n            {line}" for line in lines)
    return f"\n        .dataSetPreProcessor(batch -> {{{body}\n        }})" if lines else ""


def _encoder(settings: Settings, design: Design) -> str:
    def pool(name: str, kind: str, source: str) -> str:
        layer = f"new GlobalPoolingLayer.Builder(PoolingType.{kind}).build()"
        return f'        .addLayer("{name}", {layer}, "{source}")'

    if design.model == "mean":
        return pool("features", "AVG", "words")
    if design.recurs:
        gate, cell = (ACTIVATIONS.get(settings[c], settings[c].replace("_", "")) for c in (GATE, CELL))
        layer = f"""new LSTM.Builder().nIn(size).nOut({design.hidden})
                .gateActivationFunction(Activation.{gate}).activation(Activation.{cell})
                .forgetGateBiasInit({design.forget_bias:g}).build()"""
        if design.model == "rnn":
            layer = f"""new SimpleRnn.Builder().nIn(size).nOut({design.hidden})
                .activation(Activation.{cell}).build()"""
        if design.pool == "last":
            return f'        .addLayer("features", new LastTimeStep({layer}), "words")'
        return f'        .addLayer("{design.model}", {layer}, "words")\n' + pool(
            "features", "MAX", design.model
        )
    lines = []
    for width in design.widths:
        if design.model == "cnn1d":
            layer = f"Convolution1DLayer.Builder({width}).nIn(size)"
        elif design.sentences_along_height:
            layer = f"ConvolutionLayer.Builder({width}, size).stride(1, size).nIn(1)"
        else:
            layer = f"ConvolutionLayer.Builder(size, {width}).stride(size, 1).nIn(1)"
        lines += [
            f'        .addLayer("maps{width}", new {layer}',
            f'                .nOut({design.hidden}).activation(Activation.RELU).build(), "words")',
            pool(f"pool{width}", "MAX", f"maps{width}"),
        ]
    pools = ", ".join(f'"pool{width}"' for width in design.widths)
    return "\n".join([*lines, f'        .addVertex("features", new MergeVertex(), {pools})'])


def _notes(settings: Settings, design: Design) -> list[str]:
    notes = ["The sentence iterator splits at spaces and keeps case, so tokenize the texts first."]
    if settings[VECTORS] == "none":
        notes.append(
            "The iterator takes only ready-made vectors, so bring a file. "
            "`EmbeddingSequenceLayer` can learn them."
        )
    if settings[NUM_BUCKETS] > 1:
        notes.append("The iterator has no buckets. Those are DJL's, and the Buckets page has their code.")
    if design.convolves:
        notes.append(
            "`Same` keeps the mask in step with the maps, but adds windows that overhang a text's ends."
        )
    if any(role.applies(settings) and settings[role] == "SCALED_TANH" for role in (GATE, CELL)):
        notes.append("`RATIONALTANH` only approximates the scaled tanh.")
    return notes + one_activation_note(settings, "Deeplearning4j")

"""The whole run as a PyTorch script and as a Keras one, which read and batch the texts in the same way."""

from textwrap import indent

from looplab.engine.corpus import TOKEN
from looplab.engine.training.classifier import VECTOR_SPREAD
from looplab.engine.training.design import Design
from looplab.engine.training.loop import LARGEST_VOCABULARY
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import (
    ACTIVATION_NAMES,
    BATCH_SIZE,
    NUM_BUCKETS,
    SHUFFLE,
)
from looplab.lessons.train.controls import CELL, EPOCHS, GATE, OUT, SEED, VECTORS, timers_of
from looplab.lessons.train.snippets.notes import one_activation_note
from looplab.lessons.train.snippets.optimizers import for_keras, for_pytorch

OWN_DRAWS = (
    "The code makes its own random choices of starting weights, batches and dropout. "
    "So its result differs from the page's about as much as another seed's would."
)
NO_MASK = "no mask, so padding counts as words"
KERAS_ACTIVATIONS = {
    "TANH": '"tanh"',
    "RELU": '"relu"',
    "SIGMOID": '"sigmoid"',
    "AFFINE": '"linear"',
    "LEAKY_RELU": "lambda x: ops.leaky_relu(x, 0.01)",
    "THRESHOLD_RELU": "lambda x: ops.where(x > 1, x, 0)",
    "SCALED_TANH": "lambda x: 1.7159 * ops.tanh(2 / 3 * x)",
    "HARD_SIGMOID": "lambda x: ops.clip(0.2 * x + 0.5, 0, 1)",
    "ELU": '"elu"',
    "SOFTSIGN": '"softsign"',
    "SOFTPLUS": '"softplus"',
}


def pytorch(settings: Settings, design: Design) -> Snippet:
    layers, features = _torch_encoder(settings, design)
    set_up, update, notes = for_pytorch(settings)
    lengths = "real.sum(1, keepdim=True).clamp(min=1)"
    if not design.mask:
        lengths = f"torch.full((len(x), 1), x.shape[1])  # {NO_MASK}"
    model = f"""class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(torch.tensor(table), freeze={_frozen(settings)})
        self.dropout = nn.Dropout({design.dropout:g}){layers}
        self.head = nn.Linear({_features(design)}, len(classes))

    def forward(self, ids, real):
        x = self.dropout(self.vectors(ids)) * real[..., None]  # [batch, words, size]
        lengths = {lengths}
{features}
        return self.head(features)


torch.manual_seed({settings[SEED]})
model = Classifier()
{_lines(set_up)}


def step(texts, labels):
    scores = model.train()(*map(torch.from_numpy, pad(texts)))
    optimizer.zero_grad()
    nn.functional.cross_entropy(scores, torch.from_numpy(labels)).backward()
{_lines(update, 4)}


@torch.no_grad()
def score(texts):
    return model.eval()(*map(torch.from_numpy, pad(texts))).numpy()"""
    if design.model == "lstm" and any(settings[role] != role.default for role in (GATE, CELL, OUT)):
        chosen = ", ".join(ACTIVATION_NAMES[settings[role]] for role in (GATE, CELL, OUT))
        notes.append(f"`nn.LSTM` always uses sigmoid, tanh and tanh. It can't express {chosen}.")
    if design.model == "rnn" and settings[CELL] not in ("TANH", "RELU"):
        chosen = ACTIVATION_NAMES[settings[CELL]]
        notes.append(f"`nn.RNN` has only tanh and ReLU, so tanh stands in for {chosen}.")
    code = _script("import numpy as np\nimport torch\nfrom torch import nn", model, settings, design)
    return Snippet("PyTorch", code, [*notes, *_common_notes(settings)])


def _torch_encoder(settings: Settings, design: Design) -> tuple[str, str]:
    """The lines that make its layers, and those that find the features."""
    hidden = design.hidden
    if design.model == "mean":
        return "", "        features = x.sum(1) / lengths"
    if design.recurs:
        name = f"self.{design.model}"
        kind = ', nonlinearity="relu"' * (design.model == "rnn" and settings[CELL] == "RELU")
        layers = f"""
        {name} = nn.{design.model.upper()}(size, {hidden}{kind}, batch_first=True)
        nn.init.zeros_({name}.bias_hh_l0).requires_grad_(False)  # one bias is enough
        nn.init.zeros_({name}.bias_ih_l0)"""
        if design.model == "lstm":
            layers += f"""
        {name}.bias_ih_l0.data[{hidden}:{2 * hidden}] = {design.forget_bias:g}  # the forget gate's part"""
        if design.pool == "last":
            return layers, f"        features = {name}(x)[0][torch.arange(len(x)), lengths[:, 0] - 1]"
        return (
            layers,
            f"""        beyond = torch.arange(x.shape[1]) >= lengths
        features = {name}(x)[0].masked_fill(beyond[..., None], -torch.inf).max(1).values""",
        )
    if design.model == "cnn1d":
        layer, maps = f"nn.Conv1d(size, {hidden}, width)", "layer(x.mT)"
    elif design.sentences_along_height:
        layer, maps = f"nn.Conv2d(1, {hidden}, (width, size))", "layer(x[:, None]).flatten(2)"
    else:
        layer, maps = f"nn.Conv2d(1, {hidden}, (size, width))", "layer(x.mT[:, None]).flatten(2)"
    return (
        f"\n        self.filters = nn.ModuleList({layer} for width in {list(design.widths)})",
        f"""        pooled = []
        for width, layer in zip({list(design.widths)}, self.filters):
            maps = {maps}  # [batch, filters, windows]
            beyond = torch.arange(maps.shape[2]) > (lengths - width).clamp(min=0)
            pooled.append(maps.masked_fill(beyond[:, None], -torch.inf).max(2).values)
        features = torch.cat(pooled, 1).relu()""",
    )


def keras(settings: Settings, design: Design) -> Snippet:
    layers, features = _keras_encoder(settings, design)
    set_up, update, notes = for_keras(settings)
    lengths = "ops.maximum(ops.sum(real, 1, keepdims=True), 1)"
    if not design.mask:
        lengths = f"ops.sum(ops.ones_like(real), 1, keepdims=True)  # {NO_MASK}"
    model = f"""class Classifier(keras.Model):
    def __init__(self):
        super().__init__()
        self.vectors = layers.Embedding(*table.shape, weights=table, trainable={not _frozen(settings)})
        self.dropout = layers.Dropout({design.dropout:g}){layers}
        self.head = layers.Dense(len(classes))

    def call(self, inputs, training=False):
        ids, real = inputs[0], ops.cast(inputs[1], "float32")
        x = self.dropout(self.vectors(ids), training=training) * real[..., None]  # [batch, words, size]
        lengths = {lengths}
        steps = ops.cast(ops.arange(ops.shape(x)[1]), "float32")
{features}
        return self.head(features)


keras.utils.set_random_seed({settings[SEED]})
model = Classifier()
{_lines(set_up)}
model.compile(optimizer, keras.losses.SparseCategoricalCrossentropy(from_logits=True))


def step(texts, labels):
{_lines([*update, "model.train_on_batch(pad(texts), labels)"], 4)}


def score(texts):
    return model.predict_on_batch(pad(texts))"""
    if design.model == "mean":
        model = "\n".join(line for line in model.split("\n") if "steps = " not in line)
    notes += one_activation_note(settings, "Keras")
    code = _script("import keras\nimport numpy as np\nfrom keras import layers, ops", model, settings, design)
    return Snippet("Keras", code, [*notes, *_common_notes(settings)])


def _keras_encoder(settings: Settings, design: Design) -> tuple[str, str]:
    hidden = design.hidden
    if design.model == "mean":
        return "", "        features = ops.sum(x, 1) / lengths"
    if design.recurs:
        name = f"self.{design.model}"
        layers = f"""
        bias = np.repeat([0, {design.forget_bias:g}, 0, 0], {hidden})  # the second part is the forget gate's
        self.lstm = layers.LSTM(
            {hidden},
            activation={KERAS_ACTIVATIONS[settings[CELL]]},
            recurrent_activation={KERAS_ACTIVATIONS[settings[GATE]]},
            bias_initializer=keras.initializers.Constant(bias),
            unit_forget_bias=False,
            return_sequences=True,
        )"""
        if design.model == "rnn":
            cell = KERAS_ACTIVATIONS[settings[CELL]]
            layers = f"\n        {name} = layers.SimpleRNN({hidden}, {cell}, return_sequences=True)"
        if design.pool == "last":
            return (
                layers,
                f"""        last = steps == lengths - 1
        features = ops.sum(ops.where(last[..., None], {name}(x), 0), 1)""",
            )
        return (
            layers,
            f"        features = ops.max(ops.where((steps < lengths)[..., None], {name}(x), -np.inf), 1)",
        )
    if design.model == "cnn1d":
        layer, maps = f"layers.Conv1D({hidden}, width)", "layer(x)"
    elif design.sentences_along_height:
        layer, maps = f"layers.Conv2D({hidden}, (width, size))", "layer(x[..., None])[:, :, 0]"
    else:
        layer, maps = (
            f"layers.Conv2D({hidden}, (size, width))",
            "layer(ops.swapaxes(x, 1, 2)[..., None])[:, 0]",
        )
    return (
        f"\n        self.filters = [{layer} for width in {list(design.widths)}]",
        f"""        pooled = []
        for width, layer in zip({list(design.widths)}, self.filters):
            maps = {maps}  # [batch, windows, filters]
            inside = steps[: ops.shape(maps)[1]] <= ops.maximum(lengths - width, 0)
            pooled.append(ops.max(ops.where(inside[..., None], maps, -np.inf), 1))
        features = ops.relu(ops.concatenate(pooled, 1))""",
    )


def _lines(lines: list[str], spaces: int = 0) -> str:
    return indent("\n".join(lines), " " * spaces)


def _frozen(settings: Settings) -> bool:
    return settings[VECTORS] != "none"


def _features(design: Design) -> str:
    return "size" if design.model == "mean" else str(design.count_features(0))


def _common_notes(settings: Settings) -> list[str]:
    pacing = "The timers are left out: they change no number, and the Pacing page has their code."
    return [pacing, OWN_DRAWS] if timers_of(settings) else [OWN_DRAWS]


def _script(imports: str, model: str, settings: Settings, design: Design) -> str:
    """`model` must define `step` and `score`."""
    if _frozen(settings):
        counter = ""
        vectors = """with open("vectors.txt", encoding="utf-8") as file:
    lines = [line.rstrip("\\n").split(" ") for line in file]
vocabulary = {line[0]: row for row, line in enumerate(lines)}
table = np.array([line[1:] for line in lines], "float32")
table /= np.linalg.norm(table, axis=1, keepdims=True).clip(1e-30)"""
    else:
        counter = "from collections import Counter\n"
        vectors = f"""counts = Counter(word for text in train for word in text)
vocabulary = {{word: row for row, (word, _) in enumerate(counts.most_common({LARGEST_VOCABULARY}))}}
table = rng.normal(0, {VECTOR_SPREAD}, (len(vocabulary), {design.vector_size})).astype("float32")"""
    size, buckets, shuffle = settings[BATCH_SIZE], settings[NUM_BUCKETS], settings[SHUFFLE]
    mix = "\n        rng.shuffle(rows)" * shuffle
    return f'''import json
import re
{counter}
{imports}

# A word, or one punctuation mark. The long ranges are for accents, and for scripts without spaces.
WORD = re.compile(r"{TOKEN.pattern}")
rng = np.random.default_rng({settings[SEED]})


def read(name):
    with open(name, encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [WORD.findall(row["text"].lower()) for row in rows], [row["label"] for row in rows]


(train, train_labels), (test, test_labels) = read("train.jsonl"), read("test.jsonl")
classes = sorted({{*train_labels, *test_labels}})
train_labels, test_labels = np.searchsorted(classes, train_labels), np.searchsorted(classes, test_labels)
{vectors}
size = table.shape[1]
train, test = (
    [[vocabulary[word] for word in text if word in vocabulary][:{design.max_length}] for text in texts]
    for texts in (train, test)
)


def batches(rng):
    """One epoch, from buckets of one width, counted down from the longest text."""
    lengths = np.array([max(len(text), 1) for text in train])
    width = max((1 + lengths.max() - lengths.min()) // {buckets}, 1)
    order = np.argsort(lengths, kind="stable")
    bucket = np.minimum((lengths.max() - lengths[order]) // width, {buckets} - 1)
    found = []
    for number in np.unique(bucket)[::-1]:
        rows = order[bucket == number]{mix}
        found += [rows[start : start + {size}] for start in range(0, len(rows), {size})]
    return {"[found[n] for n in rng.permutation(len(found))]" if shuffle else "found"}


def pad(texts):
    """Word numbers [batch, words], and which of them are real."""
    steps = max({max(design.widths) if design.convolves else 1}, *map(len, texts))
    ids = np.array([text + [-1] * (steps - len(text)) for text in texts])
    return ids.clip(0), ids >= 0


{model}


if __name__ == "__main__":
    for epoch in range({settings[EPOCHS]}):
        for rows in batches(rng):
            step([train[row] for row in rows], train_labels[rows])
        scores = np.concatenate([score(test[n : n + {size}]) for n in range(0, len(test), {size})])
        accuracy = np.mean(scores.argmax(1) == test_labels)
        print(f"epoch {{epoch + 1}}: {{accuracy:.1%}} of held-out texts")'''

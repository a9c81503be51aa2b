"""The two figures of the Network tab: the picture, and the count of parameters."""

from functools import partial
from pathlib import Path

import numpy as np

from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.stage.styles import styles
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import clip, counted, percent, plural
from looplab.lessons.layouts import controls as c
from looplab.lessons.layouts.batch import chosen_layout
from looplab.lessons.layouts.model.layouts import RNN, in_order
from looplab.lessons.layouts.model.text_cnn import Slide
from looplab.lessons.layouts.network import Network, chosen_network
from looplab.lessons.layouts.views import batch_file, cells, notes
from looplab.lessons.layouts.views.network.drawn import NUMBERS, Drawn
from looplab.lessons.layouts.views.network.explanation import CLOSE, explanation
from looplab.lessons.layouts.views.network.picture import picture, stages

HERE = Path(__file__).parent
HINT = "Point at a value to see where it came from. Click it to see its arithmetic."
NUMBER = {"class": "number"}


def network(settings: Settings) -> Scene:
    chosen = chosen_network(settings)
    drawn = Drawn(chosen)
    card, frames = explanation(drawn, settings[c.EXPLAIN]), stages(drawn)
    at_rest = settings[c.EXPLAIN] if card else f"j{drawn.strongest.name}"
    menu = cells.sentence_menu(chosen.batch, drawn.row) * (len(chosen.batch.words) > 1)
    html = (
        f'{styles(HERE.parent / "cells.css", HERE / "picture.css")}<div class="lay network" '
        f'data-at-rest="{at_rest}" data-frames="{len(frames) - 1}">{picture(drawn)}'
        f'<p class="tells" data-tells="{HINT}"></p>{menu}{card}</div>'
    )
    alt = (
        "The words and their vectors, the kernels, the feature maps, the pool, the joined vector and the "
        "classes. The arrow keys move between the values, and Enter opens one's arithmetic."
    )
    panel = Markup("The network", alt, html, height=380, heading=False, stretch=True, on_click=_clicked)
    return Scene(
        _answer(drawn) if chosen.learned else _counts(chosen),
        [[panel]],
        scrubber=Scrubber("Up to", frames, seconds=0.8 * len(frames)),
        caption=_caption(drawn),
        downloads=[batch_file.with_weights(settings)],
        table=partial(_layers, settings),
    )


def _clicked(value: str) -> Changes:
    if value.isdecimal():
        return cells.follow(value)
    return {c.EXPLAIN: "" if value == CLOSE else value}


def _answer(drawn: Drawn) -> str:
    learned, strongest = drawn.network.learned, drawn.strongest
    assert learned
    chance, reason = percent(drawn.result.probabilities[drawn.answer]), ""
    if strongest.winner is not None and drawn.support[strongest.feature] > 0:
        words = [drawn.words[at] for at in drawn.reads(strongest, strongest.winner) if drawn.is_word(at)]
        reason = f", mainly for “{clip(' '.join(words), 50)}”" * bool(words)
    answer = clip(drawn.network.classes[drawn.answer], 40)
    return (
        f"{learned.name} answers “{answer}” ({chance}){reason}. "
        f"It is right on {percent(learned.accuracy)} of held-out texts."
    )


def _counts(chosen: Network) -> str:
    *earlier, dense = (layer.parameters for layer in chosen.layers)
    subject = plural(len(chosen.model.kernels), "convolution has", "convolutions have")
    return (
        f"The {subject} {sum(earlier):,} weights and biases, and the dense layer has {dense:,}. "
        f"The embedding table has {np.prod(chosen.table_shape):,} more."
    )


def _caption(drawn: Drawn) -> str:
    chosen, filters = drawn.network, drawn.filters
    settings, model, found = chosen.settings, chosen.model, chosen.batch.texts.found
    if chosen.learned:
        caption = "A kernel's phrase is its best match in the training texts. Blue is above 0, orange below. "
        is_unknown = (found.text_of == found.kept[drawn.row]) & ~found.known
        if unknown := [found.words[at] for at in np.flatnonzero(is_unknown)]:
            caption = f"Left out, as they have no vector: {cells.word(', '.join(unknown), 70)}. "
        if settings[c.VECTORS] != c.VECTORS.default or c.BIAS.key in settings.given:
            caption += "It uses its own vectors and biases. "
        if model.slide != Slide():
            caption += "It was trained and tested with stride 1, no padding and no dilation. "
    else:
        caption = "The network is untrained, so its answer means nothing. Choose trained weights to see one. "
    caption += "The mask leaves out the dashed cells. " * any(f.branch.counted < f.windows for f in filters)
    caption += "The RNN format has CNN1D's shape, so these are CNN1D's layers. " * (
        chosen_layout(settings) is RNN
    )
    caption += notes.zero_fill(chosen.batch, settings, list(model.filters))
    caption += notes.last_instead(settings, c.SENTENCE, drawn.row)
    sizes = len(drawn.words), chosen.batch.padded.shape[2], len(model.head) * (not chosen.learned)
    nouns = "columns", "numbers of a vector", "filters"
    caption += notes.left_out(sizes, (drawn.columns, NUMBERS, len(filters)), nouns)
    if chosen.learned and len(filters) < len(model.head):
        caption += f"Of {len(model.head):,} filters, those that most affect this answer are drawn. "
    if len(drawn.classes) < len(model.head_bias):
        caption += f"Of {len(model.head_bias):,} classes, the {len(drawn.classes)} likeliest are drawn. "
    return caption


def _layers(settings: Settings) -> Columns:
    stack = chosen_network(settings, sizes_only=True).layers
    return {
        "layer": [layer.name for layer in stack],
        "output": [layer.output for layer in stack],
        "parameters": [layer.parameters for layer in stack],
    }


def parameters(settings: Settings) -> Scene:
    chosen = chosen_network(settings, sizes_only=True)
    (words, size), stack = chosen.table_shape, chosen.layers
    rest = sum(layer.parameters for layer in stack)

    def row(name: str, output: str, working: str, count: int) -> list[str | Cell]:
        return [name, output, Cell(f"{working}<strong>{count:,}</strong>" * bool(count), NUMBER)]

    looked_up = cells.shape(in_order(chosen_layout(settings).axes, *chosen.batch.padded.shape))
    rows = [
        row(
            layer.name,
            cells.shape(layer.output),
            f"{' × '.join(map(str, layer.weights))} + {layer.output[1]} = ",
            layer.parameters,
        )
        for layer in stack
    ]
    rows = [
        row("Embedding table", looked_up, f"{words:,} × {size} = ", words * size),
        *rows,
        row("All, without the table", "", "", rest),
        row("All, with the table", "", "", rest + words * size),
    ]
    html = table(["Layer", "Output", Cell("Weights + biases", NUMBER)], rows)
    alt = "Every layer's output shape and number of parameters."
    return Scene(
        _counts(chosen),
        [[cells.panel("Layers", alt, html, (38, 1.9 * len(rows) + 3), "parameters", heading=False)]],
        caption=f"The table has a vector of {counted(size, 'number')} for each of {counted(words, 'word')}"
        f"{', one of which stands for all unknown words' * chosen.has_row_for_unknown}. "
        "They count as parameters only if training changes them.",
        table=partial(_layers, settings),
    )

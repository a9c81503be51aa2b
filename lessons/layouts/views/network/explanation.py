"""The arithmetic behind one value of the network. The values that it reads are buttons, which open theirs."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from looplab.lessons.kit.stage.arithmetic import checkable
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import counted, format_number, percent
from looplab.lessons.layouts.views.cells import word
from looplab.lessons.layouts.views.network.drawn import Drawn, Filter
from looplab.lessons.layouts.views.network.picture import COLOURS
from looplab.lessons.layouts.views.products import exact, worked

NUMBERS, VALUES = 16, 40  # the most that are listed of a vector, and of a feature map
CLOSE = "close"

Card = tuple[str, str]  # its title and its body


def explanation(drawn: Drawn, name: str) -> str:
    """The HTML for the value with this name, or nothing if the picture has no such value."""
    cards: dict[str, Callable[[], Card]] = {
        f"x{at}": partial(_vector, drawn, at) for at in range(drawn.columns)
    }
    cards |= {f"c{index}": partial(_class, drawn, index) for index in drawn.classes}
    for each in drawn.filters:
        cards[f"k{each.name}"] = partial(_kernel, drawn, each)
        cards[f"p{each.name}"] = cards[f"j{each.name}"] = partial(_pool, each)
        cards |= {each.cell(window): partial(_window, drawn, each, window) for window in range(each.windows)}
    if name not in cards:
        return ""
    title, body = cards[name]()
    close = f'<button data-click="{CLOSE}">Close</button>'
    header = f"<div class=top><span>{title}</span>{close}</div>"
    return f'<div class="card" tabindex="0" role="group" aria-label="The arithmetic">{header}{body}</div>'


def _three(value: float) -> str:
    return exact(round(float(value), 3))


def _button(name: str, html: str) -> str:
    return f'<button data-click="{name}">{html}</button>'


def _listed(texts: Iterable[str], count: int, most: int, between: str = ", ") -> str:
    return between.join(texts) + f"{between}…" * (count > most)


def _rows_left_out(size: int) -> str:
    return f"<p><small>These are the first {NUMBERS} of {size:,} rows.</small></p>" * (size > NUMBERS)


def _vector(drawn: Drawn, column: int) -> Card:
    if not drawn.is_word(column):
        return "A vector of zeros", "<p>It stands where the sentence has no word.</p>"
    vector = drawn.vectors[column]
    origin = "The word's row in the embedding table gives these numbers. Nothing is multiplied."
    listed = _listed(map(_three, vector[:NUMBERS]), len(vector), NUMBERS)
    return f"The vector of “{word(drawn.words[column], 30)}”", f"<p>{origin}</p><p>[{listed}]</p>"


def _kernel(drawn: Drawn, each: Filter) -> Card:
    weights = each.branch.kernel[each.index]
    header = [f"word {at}" for at in range(each.branch.width)]
    body = table(header, (list(map(_three, row)) for row in weights[:NUMBERS]), named_rows=False)
    body += f"{_rows_left_out(len(weights))}<p>Its bias is {_three(each.branch.bias[each.index])}.</p>"
    if learned := drawn.network.learned:
        found = ", ".join(f"“{word(phrase, 60)}” ({value:.2f})" for phrase, value in each.phrases)
        texts = f"In {counted(learned.finder.texts, 'training text')},"
        outcome = f"its largest values come from {found}" if found else "it never gives more than 0"
        body += f"<p>{texts} {outcome}.</p>"
    return f"The weights of {each.label}", body


def _window(drawn: Drawn, each: Filter, window: int) -> Card:
    reads, weights = drawn.reads(each, window), each.branch.kernel[each.index]
    numbers, bias = drawn.vectors[list(reads)].T, float(each.branch.bias[each.index])
    (work,) = worked(numbers[None], weights, bias, len(weights) <= NUMBERS)
    cells = np.stack([work.window, work.weights, work.products], axis=2)[:NUMBERS].tolist()
    rows = ([f"{exact(x)} × <var>{exact(w)}</var> = {exact(p)}" for x, w, p in row] for row in cells)
    header = [word(drawn.words[column], 20) for column in reads]
    title = f"Each number of the window × its <var>weight</var> in {each.label}"
    body = table(header, rows, named_rows=False) + _rows_left_out(len(weights))
    body += f"<p>{work.sum_in_words}, and the ReLU gives <strong>{exact(max(work.score, 0))}</strong>.</p>"
    colour = COLOURS[each.order]
    return f'<span class="{colour}">{title}</span>', f'<div class="{colour}">{body}</div>'


def _pool(each: Filter) -> Card:
    values, count = each.map[: each.branch.counted], each.branch.counted
    terms = [
        _button(each.cell(window), _three(value)) if window < each.windows else _three(value)
        for window, value in enumerate(values[:VALUES])
    ]
    result = f"<strong>{_three(each.pooled)}</strong>"
    if each.winner is None:
        title, line = "The mean", f"({_listed(terms, count, VALUES, ' + ')}) / {count} ≈ {result}"
    else:
        title, line = "The largest value", f"max({_listed(terms, count, VALUES)}) = {result}"
    masked = len(each.map) - count
    notes = f"The mask leaves out {counted(masked, 'window')}. " * bool(masked)
    notes += f"The result is entry {each.feature} of the joined vector. Click a value to see its products."
    return f"{title} of the feature map of {each.label}", f"<p>{line}</p><p><small>{notes}</small></p>"


def _class(drawn: Drawn, index: int) -> Card:
    model, result, filters = drawn.network.model, drawn.result, drawn.filters
    features = [each.feature for each in filters]
    values, weights = result.joined[features], model.head[features, index]
    others = float(np.delete(result.joined * model.head[:, index], features).sum())
    (work,) = worked(values[None, None], weights[None], float(model.head_bias[index]))
    terms = zip(
        filters, work.window[0].tolist(), work.weights[0].tolist(), work.products[0].tolist(), strict=True
    )
    rows = [
        [_button(f"j{each.name}", exact(value)), f"× {exact(weight)}", f"= {exact(product)}"]
        for each, value, weight, product in terms
    ]
    line = work.sum_in_words
    if hidden := len(result.joined) - len(filters):
        line += f". The rest, from {counted(hidden, 'filter')} not drawn, adds {_three(others)}."
    chance = f"<strong>{percent(result.probabilities[index], 1)}</strong>"
    if len(result.scores) == 2 and np.abs(result.scores).max() < 100:
        own, other, _ = checkable(
            lambda a, b: 1 / (1 + np.exp(b - a)), *result.scores[[index, 1 - index]], digits=4
        )
        power, rival = (f"exp({format_number(score, 12)})" for score in (own, other))
        softmax = f"{power} / ({power} + {rival}) ≈ {chance}"
    else:
        softmax = (
            f"exp(this score) / the sum of exp(score) over all {len(result.scores):,} classes ≈ {chance}"
        )
    body = table(["joined value", "weight", "product"], rows, named_rows=False)
    return (
        f"The score of “{word(drawn.network.classes[index], 30)}”",
        f"{body}<p>{line}</p><p>Softmax: {softmax}</p>",
    )

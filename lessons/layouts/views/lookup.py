"""The look-up: which words and sentences reach the tensor, and the labels that go with them."""

from looplab.engine import InputError
from looplab.engine.checks import Floats
from looplab.engine.tensors.lookup import vector_lengths
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.batch import make_batch, read_texts, unknown_tokens
from looplab.lessons.layouts.controls import UNKNOWN, UNKNOWN_WORDS
from looplab.lessons.layouts.model.sentence_batch import LookedUpTexts, SentenceBatch
from looplab.lessons.layouts.views import cells, notes
from looplab.lessons.layouts.views.tables import looked_up

TEXTS, WORDS, CLASSES = 8, 24, 4  # that are drawn


def look_up(settings: Settings) -> Scene:
    try:
        batch = make_batch(settings)
        texts = batch.texts
    except InputError:  # The words of an empty batch are still drawn, so that they can be brought back.
        batch, texts = None, read_texts(settings)
    found, replaced = texts.found, settings[UNKNOWN_WORDS] == "replace"
    unknown, cut = int((~found.known).sum()), int(((found.known | replaced) & ~found.used).sum())
    skipped = len(texts.tokens) - len(found.kept)
    events = [
        f"{'replaces' if replaced else 'removes'} {counted(unknown, f'unknown {texts.unit}')}"
        * bool(unknown),
        f"cuts {counted(cut, texts.unit)} to fit the maximum length" * bool(cut),
        f"skips {counted(skipped, 'empty sentence')}" * bool(skipped),
    ]
    summary = (
        f"From {counted(len(texts.tokens), 'sentence')}, the batch gets "
        f"{counted(len(found.kept), 'row')}. "
        f"The look-up {' and '.join(filter(None, events)) or f'finds a vector for every {texts.unit}'}."
    )
    sizes = len(texts.tokens), max(map(len, texts.tokens), default=0), len(texts.classes)
    note = notes.left_out(sizes, (TEXTS, WORDS, CLASSES), ("sentences", "words", "classes"))
    return Scene(
        summary,
        [[_given(texts, settings)], [_received(batch)]],
        caption=(_vectors(batch) if batch else notes.vectors_note(texts) + " ")
        + notes.labels_note(texts, settings)
        + note,
        table=lambda: looked_up(settings),
    )


def _given(texts: LookedUpTexts, settings: Settings) -> Markup:
    """Every word with its fate. With stand-in vectors, a click makes it unknown, or known again."""
    found, editable = texts.found, texts.vectors_name is None
    replaced = settings[UNKNOWN_WORDS] == "replace"
    rows = {text: row for row, text in enumerate(found.kept.tolist())}
    lines, start = [], 0
    for text, words in enumerate(texts.tokens[:TEXTS]):
        chips, step = [], 0
        for index, word in enumerate(words[:WORDS], start):
            known, used = found.known[index], found.used[index]
            fate = ("" if known else "replaced") if used else "cut" if known or replaced else "removed"
            link = f' data-link="w{rows[text]}-{step}"' if used else ""
            tag, click = ("button", f' data-click="{index}"') if editable else ("span", "")
            chips.append(
                f'<{tag} class="chip {fate}"{link}{click}>{cells.word(word, 14)}<small>{fate}</small></{tag}>'
            )
            step += bool(used)
        start += len(words)
        where = f"row {rows[text]}" if text in rows else '<span class="skipped">skipped</span>'
        lines.append(
            f'<div class="text {cells.colour(rows[text]) if text in rows else "pad"}">'
            f"<div>{''.join(chips)}{'…' * (len(words) > WORDS)}</div><b>→ {where}</b></div>"
        )

    def toggle(index: str) -> Changes:
        listed = unknown_tokens(settings) ^ {found.words[int(index)].lower()}
        return {UNKNOWN: " ".join(sorted(listed)) or ("" if UNKNOWN.key in settings.given else None)}

    hint = "<p><small>Click a word to make it unknown, or known again.</small></p>" * editable
    alt = "Each sentence's words, marked where they are removed, replaced or cut."
    html = hint + "".join(lines)
    return cells.panel(
        "What goes in", alt, html, (45, 2.7 * len(lines) + 1.6), "lookup", height=140, on_click=toggle
    )


def _received(batch: SentenceBatch | None) -> Markup:
    title, alt = "What the model gets", "The rows of the batch, each with its one-hot label."
    if batch is None:
        return cells.panel(
            title, alt, "<p>Nothing: no sentence has a word left.</p>", (45, 4), "lookup", height=140
        )
    rows, steps, _ = cells.corner(batch, (TEXTS, 10, 1))
    more = steps < batch.padded.shape[1]
    classes = batch.texts.classes[:CLASSES] if batch.texts.labels else []
    labels = batch.texts.one_hot[:rows, :CLASSES].astype(int).tolist() if classes else [[]] * rows
    norms = vector_lengths(batch.padded[:rows, :steps]).tolist()
    span = f'style="grid-column:span {steps + more + 1}"'
    names = "".join(f'<small class="class">{cells.word(name, 10)}</small>' for name in classes)
    lines = [f"<small {span}>word vectors (norm: a vector's distance from 0)</small>{names}"]
    for row in range(rows):
        words = "".join(
            f"<i {cells.marks(batch, row, step)}>{cells.name(batch, row, step, 8)}"
            f"<small>norm {cells.number(norms[row][step])}</small></i>"
            for step in range(steps)
        )
        label = "".join(f'<u class="hot{one}">{one}</u>' for one in labels[row])
        lines.append(f'<b class="{cells.colour(row)}">row {row}</b>{words}{"<span>…</span>" * more}{label}')
    about = (
        "A label is 1 under its class and 0 elsewhere, which is called one-hot. The labels have the shape "
        f"{cells.shape((len(batch.words), len(batch.texts.classes)))}."
        if classes
        else "These texts have no labels."
    )
    columns = 1 + steps + more + len(classes)
    html = (
        f'<div class="batch" style="--columns:{columns}">{"".join(lines)}</div><p><small>{about}</small></p>'
    )
    room = max(3.2 + 4.6 * (steps + more) + 4.2 * len(classes), 42), 2.75 * rows + 3.4
    return cells.panel(title, alt, html, room, "lookup", height=140)


def _vectors(batch: SentenceBatch) -> str:
    """For each word, its vector in the table, and in the tensor where scaling changed it."""
    rows, steps, size = cells.corner(batch, (TEXTS, WORDS, 4))
    table, more = batch.texts.vectors, ["…"] * (size < batch.padded.shape[2])

    def listed(vector: Floats) -> str:
        return cells.shape([*map(cells.number, vector[:size].tolist()), *more])

    lines = []
    for row, words in enumerate(batch.words[:rows]):
        for step, word in enumerate(words[:steps]):
            used = listed(batch.padded[row, step])
            stored = listed(table.matrix[table.index[word]]) if word in table.index else used
            story = used if stored == used else f"{stored} divided by its norm is {used}"
            lines.append(
                f"<div {cells.marks(batch, row, step, 'told')}><b>{cells.word(word, 20)}</b>{story}</div>"
            )
    return cells.telling(lines, f"Point at a word to see its vector. {notes.vectors_note(batch.texts)}")

"""Panels that compare the tokenizers: one text in pieces, and a table of what follows from them."""

from collections.abc import Mapping, Sequence

from looplab.lessons.kit.data.tokenizer import Tokenizer, TokenizerChooser
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, Row, table
from looplab.lessons.kit.text import clip, for_html

MOST_PIECES = 60  # the most tokens of one text that are drawn
_KEYS = {
    "words": "A <b>token</b> is one piece of a text. Click a tokenizer's name to use it on every tab.",
    "characters": "Every character is a <b>token</b>, and ␣ stands for a space.",
    "bert": "## marks a piece that continues a word. The <b>special tokens</b> [CLS] and [SEP] mark a text's "
    "start and end, and count in its length. [UNK] stands for what BERT has no pieces for.",
    "gpt2": "GPT-2 cuts a text's bytes into pieces, and adds no special tokens. Ġ stands for a space, and a "
    "letter such as é is shown as its bytes, Ã©.",
}


def pieces_caption(text: str, chooser: TokenizerChooser, used: Tokenizer) -> str:
    """Explains the marks in the pieces, and says if some are left out."""
    cut = any(count > MOST_PIECES for each in chooser.ready().values() for count in each.count([text]))
    return _KEYS[used.key] + f" Drawn: the first {MOST_PIECES} tokens of each row." * cut


def pieces_panel(title: str, text: str, chooser: TokenizerChooser, used: Tokenizer) -> Markup:
    """`text` as each tokenizer cuts it. A click on a name chooses that one, and so downloads it."""
    ready, rows = chooser.ready(), ""
    for key, name in {**chooser.local, **{k: each.name for k, each in chooser.downloads.items()}}.items():
        if key in ready:
            pieces = ready[key].split(text)
            chips = "".join(_chip(piece, piece in ready[key].special) for piece in pieces[:MOST_PIECES])
            count, chips = f"{len(pieces):,}", chips + "…" * (len(pieces) > MOST_PIECES)
        else:
            count, chips = "", f"<small>Not loaded. It needs a {chooser.downloads[key].hint}.</small>"
        marks = f"data-click={key} data-changes={chooser.key} aria-pressed={str(key == used.key).lower()}"
        rows += f"<button {marks}>{for_html(name)} <b>{count}</b></button><div>{chips}</div>"
    return Markup(
        title,
        "One text as each tokenizer cuts it, with the number of its tokens.",
        f"{styles_beside(__file__)}<div class=pieces>{rows}</div>",
        on_click=lambda key: {chooser: key},
    )


def _chip(piece: str, special: bool) -> str:
    return f"<span{' class=special' * special}>{for_html(clip(piece, 20))}</span> "


def comparison_panel(
    title: str, header: Sequence[str], rows: Mapping[Tokenizer, Sequence[str]], used: Tokenizer
) -> Markup:
    """A row of numbers for each tokenizer."""
    number = {"class": "number"}
    body = [
        Row(
            [for_html(each.name), *(Cell(cell, number) for cell in cells)],
            {"aria-current": "true"} if each.key == used.key else {},
        )
        for each, cells in rows.items()
    ]
    html = table(["Tokenizer", *(Cell(name, number) for name in header)], body, {"class": "by-tokenizer"})
    return Markup(
        title, "Lengths and padding with each tokenizer.", styles_beside(__file__) + html, height=120
    )

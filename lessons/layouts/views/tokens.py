"""The batch's longest text as each tokenizer cuts it, and what that does to the tensor."""

from looplab.engine import InputError
from looplab.lessons.kit.data.token_panels import comparison_panel, pieces_caption, pieces_panel
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, percent
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.controls import TOKENIZER
from looplab.lessons.layouts.views import cells
from looplab.lessons.layouts.views.tables import word_rows

_HEADER = ("Shape [B, T, V]", "Tokens", "Padding")


def tokens(settings: Settings) -> Scene:
    used, batch = TOKENIZER.chosen(settings), make_batch(settings)
    rows, steps, _ = batch.padded.shape
    longest = batch.texts.lines[batch.texts.found.kept[batch.lengths.argmax()]]
    facts = {each: _facts(settings.but({TOKENIZER: key})) for key, each in TOKENIZER.ready().items()}
    return Scene(
        f"The batch's longest row has {counted(steps, used.unit)}, so T is {steps:,}. Padding fills "
        f"{rows * steps - batch.lengths.sum():,} of the {rows * steps:,} positions.",
        [
            [pieces_panel("The longest sentence", longest, TOKENIZER, used)],
            [comparison_panel("The whole batch", _HEADER, facts, used)],
        ],
        caption=pieces_caption(longest, TOKENIZER, used)
        + " B is the number of sentences, T the length of a row, and V the size of a vector.",
        table=lambda: word_rows(settings),
    )


def _facts(settings: Settings) -> list[str]:
    """After the look-up, which may remove unknown tokens and cut long sentences."""
    try:
        batch = make_batch(settings)
    except InputError:
        return ["empty, or too large", "", ""]
    real, positions = int(batch.lengths.sum()), batch.padded[..., 0].size
    return [cells.shape(batch.padded.shape), f"{real:,}", percent(1 - real / positions)]

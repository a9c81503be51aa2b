"""The guide's first picture: words as rows of numbers, before any format."""

from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.views import notes
from looplab.lessons.layouts.views.cells import shape
from looplab.lessons.layouts.views.slices import slices
from looplab.lessons.layouts.views.tables import word_rows


def rows(settings: Settings) -> Scene:
    """One word is a vector, one sentence a table, and only several sentences need a mask."""
    batch = make_batch(settings)
    sentences, steps, size = batch.padded.shape
    if sentences > 1:
        sizes, positions = [sentences, steps, size], sentences * steps
        summary = (
            f"The batch has {sentences} sentences, and the longest has {counted(steps, batch.texts.unit)}. "
            f"Padding fills {positions - batch.lengths.sum():,} of the {positions:,} rows."
        )
    elif steps > 1:
        sizes = [steps, size]
        summary = f"The sentence is a table of {steps:,} rows, and each row has {counted(size, 'number')}."
    else:
        sizes, summary = [], f"The word is a row of {counted(size, 'number')}."
    panel = slices(batch, f"shape <strong>{shape(sizes)}</strong>" if sizes else "", masked=sentences > 1)
    return Scene(summary, [[panel]], caption=notes.batch_note(batch), table=lambda: word_rows(settings))

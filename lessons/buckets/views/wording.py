"""Numbers and warnings, as every view words them."""

from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, plural


def padding_count(words: int, cells: int) -> str:
    return f"{cells - words:,} of {counted(cells, 'cell')} {plural(cells - words, 'is', 'are')} padding"


def missing_batch(settings: Settings, batches: int) -> str:
    """A warning, if the batch to look at is past the end of the epoch."""
    if settings[BATCH] <= batches:
        return ""
    return f"There is no batch {settings[BATCH]:,}: an epoch has {counted(batches, 'batch', 'batches')}."

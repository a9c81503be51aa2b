"""Numbers and warnings, as every view words them."""

from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.kit.declare.settings import Settings


def percent(share: float) -> str:
    """A whole percentage, with a decimal where that would hide a small share or a small remainder."""
    return f"{share:.1%}" if 0.0005 <= min(share, 1 - share) < 0.0095 else f"{max(share, 0):.0%}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def padding_count(words: int, cells: int) -> str:
    return f"{cells - words:,} of {counted(cells, 'cell')} {'is' if cells - words == 1 else 'are'} padding"


def missing_batch(settings: Settings, batches: int) -> str:
    """A warning, if the batch to look at is past the end of the epoch."""
    if settings[BATCH] <= batches:
        return ""
    return f"There is no batch {settings[BATCH]:,}: an epoch has {counted(batches, 'batch', 'batches')}."

"""Numbers and warnings, as every view words them."""

from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import COUNTS, BucketPlan, released_buckets
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS


def percent(share: float) -> str:
    """A whole percentage, with a decimal where that would hide a small share."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else f"{max(share, 0):.0%}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def djl_warning(settings: Settings, plan: BucketPlan, every_count: bool = False) -> str:
    """What DJL would do otherwise than a figure of these buckets, or of every count of them."""
    if settings[RULE] != "equal_widths":
        return "DJL's sampler can't take these edges. The Code tab has one in Java that can."
    count = settings[NUM_BUCKETS]
    same, ends = released_buckets(plan.histogram, count)
    if same:
        differs = every_count and not all(released_buckets(plan.histogram, int(other))[0] for other in COUNTS)
        return f"DJL as released makes these buckets at {count}, but not at every count." if differs else ""
    opening = "This is DJL's documented rule. As released, DJL"
    if ends is None:
        return f"{opening} may make other buckets here."
    return f"{opening} makes other buckets here, with {percent(plan.costs_of(ends).padding[0])} padding."

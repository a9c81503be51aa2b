"""From settings to buckets and their costs. Only `cut` and `epochs` take longer for more texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from looplab.engine.buckets import Epoch, bucket_epoch, increments
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import EDGES, MAX_LENGTH, RULE, SEED, read_edges
from looplab.lessons.buckets.model.costs import Costs, epoch_costs
from looplab.lessons.buckets.model.djl_buckets import released_ends
from looplab.lessons.buckets.model.edge_rules import (
    Histogram,
    best_edges,
    equal_counts,
    equal_widths,
    tidy_edges,
)
from looplab.lessons.buckets.texts import chosen
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.stage.palette import BLUE, GOLD, GREEN, ORANGE, PURPLE, SKY

RULES = {"equal_widths": equal_widths, "equal_counts": equal_counts, "best": best_edges}
COUNTS = np.arange(1, NUM_BUCKETS.most + 1)
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY)  # of the buckets in use, in turn


@dataclass(frozen=True, eq=False)
class Plan:
    """Buckets for some texts, and how to make batches of them."""

    histogram: Histogram  # of the lengths under the cap
    edges: Ints
    cap: int
    batch_size: int
    shuffle: bool
    seed: int

    @cached_property
    def ends(self) -> Ints:
        return self.histogram.up_to(self.edges)

    @cached_property
    def sizes(self) -> Ints:
        """How many texts each bucket holds."""
        return increments(self.ends)

    def costs(self) -> Costs:
        """Of an average epoch: [0] in random batches, and [1] in these buckets."""
        return joined(random_costs(self.histogram, self.batch_size), self.costs_of(self.ends))

    def costs_of(self, ends: Ints) -> Costs:
        return _costs(self.histogram, tuple(ends.tolist()), self.batch_size, self.shuffle)

    def cut(self, lengths: Ints) -> Ints:
        return np.minimum(lengths, self.cap) if self.cap else lengths

    def epochs(self, lengths: Ints) -> Iterator[Epoch]:
        """One epoch after another, for lengths that are already cut."""
        rng = np.random.default_rng(self.seed) if self.shuffle else None
        while True:
            yield bucket_epoch(lengths, self.edges, self.batch_size, rng)

    def colour(self, lengths: Ints) -> Ints:
        """For each length, its bucket's place in `COLOURS`."""
        return np.searchsorted(self.edges[self.sizes > 0], lengths) % len(COLOURS)


def plan_of(settings: Settings) -> Plan:
    cap, rule = settings[MAX_LENGTH], settings[RULE]
    histogram = _capped(chosen(settings).histogram, cap)
    if rule == "own":
        edges = read_edges(settings[EDGES])
    else:
        edges = edges_by_count(histogram, rule)[settings[NUM_BUCKETS] - 1].tolist()
    batching = settings[BATCH_SIZE], settings[SHUFFLE], settings[SEED]
    return Plan(histogram, tidy_edges(histogram, edges), cap, *batching)


@lru_cache(maxsize=32)
def _capped(histogram: Histogram, cap: int) -> Histogram:
    return histogram.capped(cap) if cap else histogram


@lru_cache(maxsize=48)
def edges_by_count(histogram: Histogram, rule: str) -> Ints:
    """A rule's edges for each of `COUNTS`."""
    return RULES[rule](histogram, COUNTS)


@lru_cache(maxsize=128)
def _costs(histogram: Histogram, ends: tuple[int, ...], batch_size: int, shuffle: bool) -> Costs:
    return epoch_costs(histogram, np.array([ends]), batch_size, shuffle)


def random_costs(histogram: Histogram, batch_size: int) -> Costs:
    """Random batches are one shuffled bucket."""
    return _costs(histogram, (histogram.texts,), batch_size, True)


def joined(*parts: Costs) -> Costs:
    return Costs(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


@lru_cache(maxsize=128)
def released(histogram: Histogram, count: int) -> tuple[bool, Ints | None]:
    """Whether DJL as released makes the documented buckets, and where its own end, if that is known."""
    ends = released_ends(histogram, count)
    documented = histogram.up_to(edges_by_count(histogram, "equal_widths")[count - 1])
    return ends is not None and set(ends.tolist()) == set(documented.tolist()), ends


def djl_warning(settings: Settings, plan: Plan, every_count: bool = False) -> str:
    """What DJL would do otherwise than a figure of these buckets, or of every count of them."""
    if settings[RULE] != "equal_widths":
        return "DJL's sampler can't take these edges. The Code tab has one in Java that can."
    count = settings[NUM_BUCKETS]
    same, ends = released(plan.histogram, count)
    if same:
        differs = every_count and not all(released(plan.histogram, int(other))[0] for other in COUNTS)
        return f"DJL as released makes these buckets at {count}, but not at every count." if differs else ""
    opening = "This is DJL's documented rule. As released, DJL"
    if ends is None:
        return f"{opening} may make other buckets here."
    return f"{opening} makes other buckets here, with {percent(plan.costs_of(ends).padding[0])} padding."


def percent(share: float) -> str:
    """A whole percentage, with a decimal where that would hide a small share."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else f"{max(share, 0):.0%}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"

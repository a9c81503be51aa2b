"""What each rule for the edges gains and costs, at every number of buckets."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.bucket_plan import COUNTS, RULES, BucketPlan, edges_by_count
from looplab.lessons.buckets.model.costs import Costs, epoch_costs, meet_again
from looplab.lessons.buckets.model.edge_rules import Histogram


@dataclass(frozen=True, eq=False)
class CountSweep:
    """One rule at each of `counts`. Someone's own edges have just one count."""

    counts: Ints
    edges: Ints  # [counts, most buckets]
    ends: Ints  # the same shape
    costs: Costs
    again: Floats  # the chance that two texts in a batch share one again in the next epoch


def _measures(histogram: Histogram, ends: Ints, batch_size: int, shuffle: bool) -> tuple[Costs, Floats]:
    costs = epoch_costs(histogram, ends, batch_size, shuffle)
    # Without shuffling every pair meets again, if there are any pairs.
    return costs, meet_again(ends, batch_size) if shuffle else (costs.batches < histogram.texts).astype(float)


@lru_cache(maxsize=48)
def _ends(histogram: Histogram, rule: str) -> Ints:
    return histogram.up_to(edges_by_count(histogram, rule))


@lru_cache(maxsize=192)
def _rule_measures(histogram: Histogram, rule: str, batch_size: int, shuffle: bool) -> tuple[Costs, Floats]:
    return _measures(histogram, _ends(histogram, rule), batch_size, shuffle)


def sweeps_of(plan: BucketPlan, chosen_rule: str) -> dict[str, CountSweep]:
    """Every rule at every count, and the plan's own edges if those are chosen."""
    histogram, batching = plan.histogram, (plan.batch_size, plan.shuffle)
    sweeps = {
        rule: CountSweep(
            COUNTS,
            edges_by_count(histogram, rule),
            _ends(histogram, rule),
            *_rule_measures(histogram, rule, *batching),
        )
        for rule in RULES
    }
    if chosen_rule == "own":
        count, ends = np.array([len(plan.edges)]), plan.ends[None]
        sweeps["own"] = CountSweep(count, plan.edges[None], ends, *_measures(histogram, ends, *batching))
    return sweeps

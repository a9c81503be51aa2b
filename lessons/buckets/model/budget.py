"""An epoch's batches, limited by their rows or by a token budget, and what each batch holds."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.batching.batch_sampler import budget_buckets
from looplab.engine.batching.epoch import Epoch, bucket_epoch
from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.bucket_plan import BucketPlan


@dataclass(frozen=True, eq=False)
class BatchShapes:
    """One entry a batch, in the order of training."""

    rows: Ints
    widths: Ints  # its longest text

    @classmethod
    def of(cls, epoch: Epoch, lengths: Ints) -> "BatchShapes":
        return cls(epoch.sizes, epoch.widths(lengths))

    @property
    def steps(self) -> int:
        return len(self.rows)

    @property
    def cells(self) -> Ints:
        return self.rows * self.widths

    @property
    def largest(self) -> int:
        """The cells of the largest batch, which decides how much memory training needs."""
        return int(self.cells.max())


def by_rows(plan: BucketPlan, lengths: Ints) -> BatchShapes:
    """The first epoch at the plan's batch size, for lengths that are already cut."""
    return BatchShapes.of(next(plan.epochs(lengths)), lengths)


def by_budget(plan: BucketPlan, lengths: Ints, max_tokens: int) -> BatchShapes:
    """The first epoch of `engine.BucketBatches`, with the plan's edges and no limit on the rows."""
    edges, rows = budget_buckets(plan.histogram.lengths, plan.edges, None, max_tokens)
    rng = np.random.default_rng(plan.seed) if plan.shuffle else None
    return BatchShapes.of(bucket_epoch(lengths, edges, rows, rng), lengths)

"""An epoch's sampling against a stable sort of the lengths, and how it grows with the corpus."""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.measure import best_times, report
from engine.buckets import FixedBucketSampler
from engine.studies.bucket_edges import Histogram, best_edges

SIZES = (100_000, 1_000_000)
ABOUT_LINEAR = 15  # times the cost for ten times the input; n log n gives 12, and n² gives 100


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def sampling(name: str, median_length: int) -> list[bool]:
    """Measure on lengths with the long tail of real texts."""
    rng = np.random.default_rng(0)
    jobs: dict[str, Callable[[], object]] = {}
    for size in SIZES:
        lengths = np.ceil(median_length * rng.lognormal(0, 0.7, size)).astype(np.int64)
        jobs[f"sort {size}"] = partial(np.argsort, lengths, kind="stable")
        jobs[f"sample {size}"] = partial(FixedBucketSampler(32).sample, lengths, rng)
    times = best_times(jobs, repeats=7)
    met = [
        report(f"{size:,} {name}: epoch / argsort", times[f"sample {size}"] / times[f"sort {size}"], most=3)
        for size in SIZES
    ]
    small, large = (f"sample {size}" for size in SIZES)
    memory = peak_bytes(jobs[large]) / peak_bytes(jobs[small])
    return [
        *met,
        report(f"Ten times the {name}: growth in time", times[large] / times[small], most=ABOUT_LINEAR),
        report(f"Ten times the {name}: growth in memory", memory, most=ABOUT_LINEAR),
    ]


def edges() -> bool:
    """Best edges for every bucket count up to 64."""
    histograms = {str(distinct): Histogram.of(np.arange(distinct)) for distinct in (1_000, 10_000)}
    times = best_times({key: partial(best_edges, h, np.arange(1, 65)) for key, h in histograms.items()})
    report("Best edges, 10,000 distinct lengths, 1 to 64 buckets: ms", 1000 * times["10000"])
    growth = times["10000"] / times["1000"]
    return report("Ten times the distinct lengths: growth in time", growth, most=ABOUT_LINEAR)


if __name__ == "__main__":
    sys.exit(not all([*sampling("sentences", 10), *sampling("articles", 300), edges()]))

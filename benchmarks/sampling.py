"""An epoch's sampling against a stable sort, how it grows, and the page at a million texts."""

import os
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import best_times, report
from looplab.engine.batching.sampler import FixedBucketSampler
from looplab.engine.reading import scan_corpus
from looplab.lessons.buckets.controls import CORPUS, MAX_LENGTH, RULE
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.model.edge_rules import Histogram, best_edges
from looplab.lessons.buckets.plans import chosen_texts
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.server import sources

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


def page() -> list[bool]:
    """Each view on a class file of a million texts, when a change of the cap leaves it nothing cached."""
    rng = np.random.default_rng(0)
    lengths = np.ceil(10 * rng.lognormal(0, 0.7, SIZES[-1])).astype(int).tolist()
    with TemporaryDirectory() as folder:
        os.environ |= {"LOOPLAB_DATA": folder, "LOOPLAB_MEMORY_MB": "1200"}
        rows = (f"{'word ' * length}\t{length % 77}\n" for length in lengths)
        Path(folder, "texts.tsv").write_text("text\tlabel\n" + "".join(rows))
        [(key, source)] = sources.class_sources(scan_corpus).items()
        start = time.process_time()
        if isinstance(job := sources.request(source), sources.Loading):
            job.done.wait()
        reading = time.process_time() - start
        report("Reading and tokenizing a million texts: s", reading)
        caps = count(100)

        def change(draw: Callable[[Settings], Scene]) -> bytes:
            changes: Changes = {CORPUS: key, RULE: "best", NUM_BUCKETS: 100, MAX_LENGTH: next(caps)}
            return pack(draw(Settings().but(changes)))

        jobs = {view.key: partial(change, view.draw) for view in LESSON.views if view.listed and view.draw}
        assert len(chosen_texts(Settings().but({CORPUS: key})).lengths) == len(lengths)
        met = []
        for view, seconds in best_times(jobs, repeats=3).items():
            met.append(report(f"{view}: s for a control change", seconds, most=2))
            met.append(report(f"{view}: peak MB", peak_bytes(jobs[view]) / 1e6, most=100))
        return met


if __name__ == "__main__":
    sys.exit(not all([*sampling("sentences", 10), *sampling("articles", 300), edges(), *page()]))

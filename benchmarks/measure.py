"""What every benchmark shares: timing side by side, and printing a ratio against its target."""

import time
from collections.abc import Callable, Mapping


def best_times(jobs: Mapping[str, Callable[[], object]], repeats: int = 5) -> dict[str, float]:
    """Each job's least CPU time in seconds. The jobs take turns, so a busy moment hurts them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(repeats):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - start)
    return best


def report(what: str, value: float, *, most: float | None = None, least: float | None = None) -> bool:
    """Print a figure beside its target, and return whether it meets it."""
    met = (most is None or value <= most) and (least is None or value >= least)
    limits = {"at least": least, "at most": most}
    target = ", ".join(f"{word} {limit:g}" for word, limit in limits.items() if limit is not None)
    verdict = f"  ({target}: {'met' if met else 'MISSED'})" if target else ""
    print(f"{what:<64}{value:>10.2f}{verdict}", flush=True)
    return met

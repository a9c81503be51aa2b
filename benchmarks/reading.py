"""Reading grows about linearly from 100,000 to a million texts, and a bomb is refused quickly."""

import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.bombs import BOMBS
from benchmarks.measure import report
from looplab.engine import InputError, read_corpus, read_vectors
from looplab.engine.reading.limits import MB

SIZES = 100_000, 1_000_000
CAP = 100 * MB  # of address space, beyond what the process holds once its libraries are loaded
SAMPLES = Path(__file__).parent.parent / "lessons/server/samples.tsv"
LINES: dict[str, Callable[[int, str, str], str]] = {
    "CSV": lambda row, text, label: f'{row},"{text}",{label}' if row else "id,text,label",
    "one text a line": lambda row, text, label: text,
    "JSON Lines": lambda row, text, label: json.dumps({"text": text, "label": label}),
    "fastText": lambda row, text, label: f"__label__{label} {text}",
    "GloVe, 10 wide": lambda row, text, label: f"w{row}" + f" {len(text) / 97:.4f}" * 10,
}


def write(path: Path, kind: str, rows: int) -> None:
    samples = [line.replace('"', "").split("\t") for line in SAMPLES.read_text("utf-8").splitlines()[1:]]
    with path.open("w", encoding="utf-8") as file:
        for row, (text, label) in enumerate(random.Random(0).choices(samples, k=rows)):
            print(LINES[kind](row, text, label), file=file)


def read_and_count(path: Path) -> object:
    return read_corpus(path).lengths


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def cost(read: Callable[[Path], object], path: Path, cause: str = "") -> tuple[float, float]:
    """CPU seconds and MB of further memory. With a `cause`, the file must be refused for it, under CAP."""
    read_corpus(SAMPLES)  # loads the libraries
    before = psutil.Process().memory_info()
    if cause:
        resource.setrlimit(resource.RLIMIT_AS, (before.vms + CAP, resource.RLIM_INFINITY))
    start, refusal = time.process_time(), ""
    try:
        read(path)
    except InputError as error:
        refusal = str(error)
    if cause not in refusal or (refusal and not cause):
        raise RuntimeError(f"Expected {cause or 'no refusal'!r}; got {refusal!r}.")
    return time.process_time() - start, (peak() - before.rss) / MB


def main() -> bool:
    met, seconds = [], {}
    # A new process for each file, so that its peak is that file's own.
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with fresh, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.txt")
        for kind in LINES:
            costs = []
            for rows in SIZES:
                write(path, kind, rows)
                read = read_vectors if kind.startswith("GloVe") else read_and_count
                costs.append(min(fresh.submit(cost, read, path).result() for _ in range(2)))
            (small_time, small_memory), (seconds[kind], memory) = costs
            size = path.stat().st_size / MB
            print(f"{kind}: a million rows, {size:.0f} MB, in {seconds[kind]:.1f} s and {memory:.0f} MB")
            met.append(report("  time, as a multiple of 100,000 rows'", seconds[kind] / small_time, most=13))
            met.append(report("  memory, likewise", memory / small_memory, most=13))
        print(f"Time to refuse, within {CAP // MB} MB, as a share of reading a million CSV rows")
        for name, bomb in BOMBS.items():
            bomb.write(path)
            refusing, _ = fresh.submit(cost, bomb.read, path, bomb.cause).result()
            met.append(report(f"  {name}", refusing / seconds["CSV"], most=0.5))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)

"""The run's settings as code. The data comes from files that the Code tab offers."""

from looplab.engine.training.design import Design
from looplab.lessons.kit.declare.lesson import Controls, Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE
from looplab.lessons.train.controls import (
    ALONG_HEIGHT,
    CELL,
    DROPOUT,
    EPOCHS,
    FORGET_BIAS,
    GATE,
    HIDDEN,
    MAX_LENGTH,
    MODE,
    MODEL,
    OUT,
    POOL,
    SEED,
    VECTOR_SIZE,
    VECTORS,
    WIDTHS,
    applies,
    design_of,
    timers_of,
)
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.snippets import java, python
from looplab.lessons.train.snippets.optimizers import for_engine


def snippets(settings: Settings) -> list[Snippet]:
    settings, design = chosen(settings).fit_schedule(settings), design_of(settings)
    return [
        java.deeplearning4j(settings, design),
        python.pytorch(settings, design),
        python.keras(settings, design),
        _engine(settings, design),
    ]


def _engine(settings: Settings, design: Design) -> Snippet:
    plain: Controls = (MODEL, HIDDEN, VECTOR_SIZE, DROPOUT, MAX_LENGTH, POOL, FORGET_BIAS, EPOCHS, SEED)
    arguments = [f"{c.key}={settings[c]!r}".replace("'", '"') for c in plain if applies(c, settings)]
    if settings[VECTORS] != "none":
        arguments.append('vectors=engine.read_vectors("vectors.txt")')
    arguments += [
        f"{role.key}=engine.Activation(engine.LSTMActivation.{settings[role]})"
        for role in (GATE, CELL, OUT)
        if applies(role, settings)
    ]
    if applies(WIDTHS, settings):
        arguments.append(f"widths={list(design.widths)}")
    if applies(ALONG_HEIGHT, settings):
        arguments.append(f"sentences_along_height={settings[ALONG_HEIGHT]}")
    if not design.mask:
        arguments.append("mask=False")
    schedule, optimizer = for_engine(settings)
    sampler = f"{settings[BATCH_SIZE]}, num_buckets={settings[NUM_BUCKETS]}, shuffle={settings[SHUFFLE]}"
    arguments += [
        f"optimizer=engine.{optimizer}",
        f"sampler=engine.FixedBucketSampler({sampler})",
    ]
    if timers := timers_of(settings):
        arguments.append(f"listener=engine.SleepyListener({timers}, engine.TimeMode.{settings[MODE]})")
    lines = "".join(f"        {argument},\n" for argument in arguments)
    set_up = "".join(f"\n{line}" for line in schedule) + "\n" * bool(schedule)
    numpy = "import numpy as np\n" * ("np." in set_up)
    code = f"""{numpy}from threadpoolctl import threadpool_limits

from looplab import engine
{set_up}
# The page multiplies matrices on one thread. More threads would add in another order, and round differently.
with threadpool_limits(1, "blas"):
    run = engine.train(
        engine.read_corpus("train.jsonl", text_column="text", label_column="label"),
        engine.read_corpus("test.jsonl", text_column="text", label_column="label"),
{lines}    )
print(run.diverged or run.test_accuracy)"""
    return Snippet("Loop Lab", code)

"""What a run confused with what, and the held-out texts on which it was surest and wrong."""

import numpy as np

from looplab.lessons.kit.declare.downloads import stacked
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review
from looplab.lessons.kit.stage.palette import BLUE, ORANGE, PAPER, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import clip, for_html, for_plotly, percent
from looplab.lessons.train.controls import EPOCHS
from looplab.lessons.train.runs.history import on_show
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.curves import before_any_run, curves
from looplab.lessons.train.views.run_status import facts_of, unfinished

MOST_IN_TABLE = 5
STYLE = styles_beside(__file__)


def draw(settings: Settings) -> Scene:
    return mistakes(*on_show(settings))


def mistakes(run: RunReport | None, plan: TrainingPlan) -> Scene:
    if run is None:
        return before_any_run(plan, "Press Train. This view then shows the texts that the model gets wrong.")
    review = run.review
    if review is None or not review.epochs:
        return curves(run, plan)
    confusion = _table(review) if len(review.classes) <= MOST_IN_TABLE else _heatmap(review)
    return Scene(
        _summary(review),
        [[confusion, _worst(review)]],
        caption=facts_of(run, plan),
        warning=unfinished([run]),
        table=lambda: stacked(
            "label",
            {
                label: {"predicted": review.classes, "texts": row}
                for label, row in zip(review.classes, review.confusion, strict=True)
            },
        ),
    )


def _summary(review: Review) -> str:
    wrong = review.confusion * (1 - np.eye(len(review.classes), dtype=int))
    if not wrong.any():
        return f"After epoch {review.epochs}, all {review.tested:,} held-out texts are right."
    label, answer = (clip(review.classes[n], 30) for n in np.unravel_index(wrong.argmax(), wrong.shape))
    return (
        f"After epoch {review.epochs}, the model gets {wrong.sum():,} of {review.tested:,} held-out texts "
        f"wrong. For {wrong.max():,} labelled “{label}”, it answers “{answer}”."
    )


def _table(review: Review) -> Markup:
    names = [for_html(clip(name, 16)) for name in review.classes]
    rows = []
    for label, counts in enumerate(review.confusion):
        cells = [
            Cell(
                f"{count}<small>{'right' if label == answer else 'wrong'}</small>",
                {"style": f"background:{tint(BLUE if label == answer else ORANGE, 0.06 + 0.34 * share)}"},
            )
            for answer, (count, share) in enumerate(zip(counts, counts / max(counts.sum(), 1), strict=True))
        ]
        rows.append([Cell(f"<small>labelled</small>{names[label]}"), *cells])
    header = ["", *(f"<small>answered</small>{name}" for name in names)]
    html = STYLE + table(header, rows, {"class": "confusion", "style": f"--cell:{12 / len(names):.1f}rem"})
    return Markup("Confusion matrix", "How many held-out texts of each label got each answer.", html)


def _heatmap(review: Review) -> Plot:
    # Numbered, since two long labels may begin alike.
    names = [f"{n + 1} {for_plotly(clip(name, 24))}" for n, name in enumerate(review.classes)]
    axis = {"type": "category", "showticklabels": len(names) <= 12, "showgrid": False, "ticks": ""}
    trace = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": review.confusion,
        "colorscale": [[0, PAPER], [0.001, tint(BLUE, 0.25)], [1, BLUE]],
        "colorbar": {"thickness": 10},
        "hovertemplate": "%{z} labelled %{y}<br>answered %{x}<extra></extra>",
    }
    return Plot(
        "Confusion matrix",
        "How many held-out texts of each label got each answer. Right answers lie on the diagonal.",
        [trace],
        {
            "xaxis": axis | {"title": {"text": "answered"}},
            "yaxis": axis | {"title": {"text": "labelled"}, "autorange": "reversed"},
        },
        width=1.2,
        height=300,
    )


def _where_to_find_some(review: Review) -> str:
    """A seed repeats a run exactly, so a shorter run ends with an earlier epoch's mistakes."""
    ways = [
        "Open “Your sentence”, and try to write a text that it gets wrong. The held-out texts are much like "
        "the training texts, so a perfect score says little about other kinds of text."
    ]
    wrong = np.rint((1 - review.curves["test_accuracy"]) * review.tested).astype(int)
    if wrong.any():
        epoch = np.flatnonzero(wrong)[-1] + 1
        ways.append(
            f"After epoch {epoch}, it still got {wrong[epoch - 1]:,} wrong. To see the worst of those, "
            f"set “{EPOCHS.label}” to {epoch} and press Train."
        )
    return "".join(f"<p>{line}</p>" for line in ("There are none, but the model can still be wrong.", *ways))


def _worst(review: Review) -> Markup:
    rows: list[list[str | Cell]] = [
        [
            Cell(for_html(clip(each.text, 130)), {"class": "mistaken-text"}),
            for_html(clip(each.label, 18)),
            for_html(clip(each.predicted, 18)),
            Cell(percent(each.confidence), {"class": "number"}),
        ]
        for each in review.mistakes
    ]
    header: list[str | Cell] = ["Text", "Label", "Answer", Cell("Probability", {"class": "number"})]
    html = STYLE + table(header, rows, named_rows=False) if rows else _where_to_find_some(review)
    return Markup(
        "Worst mistakes",
        "The wrong answers to which the model gave the highest probability.",
        html,
        width=1.9,
    )

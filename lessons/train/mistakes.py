"""What a run confused with what, and the held-out texts on which it was surest and wrong."""

import numpy as np

from looplab.engine.review import Review
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.stage.palette import BLUE, GREY, ORANGE, PAPER, tint
from looplab.lessons.kit.text import clip, for_html, for_plotly
from looplab.lessons.train.curves import curves, facts_of
from looplab.lessons.train.plans import Plan
from looplab.lessons.train.runs import Runs

MOST_IN_TABLE = 5
STYLE = f"""<style>
.stage .markup .confusion {{ table-layout: fixed; border-collapse: separate; border-spacing: 3px }}
.stage .markup .confusion :is(th, td) {{ padding: .2rem; border: 0; text-align: center }}
.confusion th {{ overflow-wrap: anywhere }} .confusion th small {{ color: {GREY} }}
.stage .markup .confusion td {{ height: var(--cell); border-radius: .4rem; font-size: 1.25rem }}
.confusion small {{ display: block; font-size: .8rem; font-weight: 400 }}
</style>"""


def mistakes(runs: Runs, plan: Plan) -> Scene:
    entry = runs.showing(plan)
    review = entry.job.review() if entry else None
    if review is None or not review.epochs:
        return curves(runs, plan)
    confusion = _table(review) if len(review.classes) <= MOST_IN_TABLE else _heatmap(review)
    return Scene(_summary(review), [[confusion, _worst(review)]], caption=facts_of(entry, review, plan))


def _summary(review: Review) -> str:
    wrong = review.confusion * (1 - np.eye(len(review.classes), dtype=int))
    if not wrong.any():
        return f"After epoch {review.epochs}, all {review.tested:,} held-out texts are right."
    label, answer = (clip(review.classes[n], 30) for n in np.unravel_index(wrong.argmax(), wrong.shape))
    return (
        f"It gets {wrong.sum():,} of {review.tested:,} held-out texts wrong, "
        f"most often by taking “{label}” for “{answer}” ({wrong.max():,})."
    )


def _table(review: Review) -> Markup:
    names = [for_html(clip(name, 16)) for name in review.classes]
    head = "".join(f'<th scope="col"><small>answered</small>{name}</th>' for name in names)
    rows = []
    for row, counts in enumerate(review.confusion):
        cells = "".join(
            f'<td style="background:{tint(BLUE if row == column else ORANGE, 0.06 + 0.34 * share)}">'
            f"{count}<small>{'right' if row == column else 'wrong'}</small></td>"
            for column, (count, share) in enumerate(zip(counts, counts / max(counts.sum(), 1), strict=True))
        )
        rows.append(f'<tr><th scope="row"><small>labelled</small>{names[row]}</th>{cells}</tr>')
    size = f"--cell:{12 / len(names):.1f}rem"
    rows.insert(0, f'<tr><td style="height:0"></td>{head}</tr>')
    html = f'{STYLE}<table class="confusion" style="{size}">{"".join(rows)}</table>'
    return Markup("Confusion", "How many held-out texts of each label got each answer.", html)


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
        "Confusion",
        "How many held-out texts of each label got each answer. Right answers lie on the diagonal.",
        [trace],
        {
            "xaxis": axis | {"title": {"text": "answered"}},
            "yaxis": axis | {"title": {"text": "labelled"}, "autorange": "reversed"},
        },
        width=1.2,
        height=300,
    )


def _worst(review: Review) -> Markup:
    wrap = 'style="overflow-wrap:anywhere"'
    rows = "".join(
        f"<tr><td {wrap}>{for_html(clip(each.text, 130))}</td><td>{for_html(clip(each.label, 18))}</td>"
        f'<td>{for_html(clip(each.predicted, 18))}</td><td class="number">{each.confidence:.0%}</td></tr>'
        for each in review.mistakes
    )
    head = '<tr><th>Text</th><th>Label</th><th>Answer</th><th class="number">Sure</th></tr>'
    html = f"<table>{head}{rows}</table>" if rows else "<p>There are none.</p>"
    return Markup("Worst mistakes", "The wrong answers of which the model was surest.", html, width=1.9)

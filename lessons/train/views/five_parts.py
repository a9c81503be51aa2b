"""The five parts as the controls now set them, each a link to its own lesson."""

from typing import Any
from urllib.parse import urlencode

from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.shared_controls import (
    BATCH_SIZE,
    BETA1,
    BETA2,
    EPSILON,
    NUM_BUCKETS,
    SHUFFLE,
)
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html
from looplab.lessons.train.controls import (
    ALONG_HEIGHT,
    CELL,
    EPSILON_MODE,
    GATE,
    HIDDEN,
    LR,
    MODE,
    MODEL,
    OUT,
    PARTS,
    VECTOR_SIZE,
    WIDTHS,
    timers_of,
)
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport

STYLE = styles_beside(__file__)


def five_parts(plan: TrainingPlan, run: RunReport | None) -> Markup:
    """A part is marked where it differs from the run on show."""
    settings, model = plan.settings, plan.settings[MODEL]
    changed = plan.differences(run.plan) if run else []

    def card(part: str, says: str, lesson: str, *carried: Control[Any], **more: str) -> str:
        query = urlencode({control.key: control.write(settings[control]) for control in carried} | more)
        mark = " <i>changed</i>" if any(control in changed for control in PARTS[part]) else ""
        # A new tab, since loading another page in this one would end the visitor's runs.
        return (
            f'<a href="{lesson}?{for_html(query)}" target="_blank" title="Open its lesson in a new tab">'
            f"<b>{part} ↗</b>{mark}<span>{says}</span></a>"
        )

    buckets, timers = settings[NUM_BUCKETS], timers_of(settings)
    batches = f"{buckets} buckets" if buckets > 1 else "random" if settings[SHUFFLE] else "by length"
    layout = {"lstm": "RNN", "mean": "RNN"}.get(model, model.upper())
    if model == "lstm":
        said = f"LSTM, {settings[HIDDEN]} units, {plan.shown(GATE)} gates"
        network = card("Model", said, "activations", GATE, CELL, OUT)
    else:
        said = (
            f"{settings[HIDDEN]} filters of width {plan.shown(WIDTHS)}" if WIDTHS in plan.values else "mean"
        )
        network = card("Model", said, "layouts", format=layout)
    pace = f"{settings[MODE]}, {' + '.join(map(str, timers.values()))} ms" if timers else "off"
    cards = [
        card("Buckets", f"batches of {settings[BATCH_SIZE]}, {batches}", "buckets", *PARTS["Buckets"]),
        card("Tensor", f"{layout} {_shape(plan)}", "layouts", ALONG_HEIGHT, format=layout),
        network,
        card("Adam", f"rate {plan.shown(LR)}", "adam", LR, BETA1, BETA2, EPSILON, EPSILON_MODE),
        card("Pacing", pace, "pacing", *(PARTS["Pacing"] if timers else ())),
    ]
    return Markup(
        "The five parts",
        "The present settings of the five parts, each a link to its lesson.",
        f'{STYLE}<div class="parts">{"".join(cards)}</div>',
        heading=False,
    )


def _shape(plan: TrainingPlan) -> str:
    """The tensor that this model takes."""
    settings = plan.settings
    size = plan.frozen_size or settings[VECTOR_SIZE]
    if settings[MODEL] != "cnn2d":
        return f"[{settings[BATCH_SIZE]}, {size}, words]"
    image = f"words, {size}" if settings[ALONG_HEIGHT] else f"{size}, words"
    return f"[{settings[BATCH_SIZE]}, 1, {image}]"

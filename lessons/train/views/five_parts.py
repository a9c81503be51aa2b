"""The five parts as the controls now set them, each a link to its own lesson."""

from typing import Any
from urllib.parse import urlencode

from looplab.lessons.kit.declare.optimizer_controls import CLIP, OPTIMIZER, WEIGHT_DECAY
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE
from looplab.lessons.kit.declare.settings import Control
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html
from looplab.lessons.train.controls import (
    ALONG_HEIGHT,
    CELL,
    CLIP_AT,
    CORPUS,
    DECAY,
    FORGET_BIAS,
    GATE,
    HIDDEN,
    LR,
    MASK,
    MAX_LENGTH,
    MODE,
    MODEL,
    OUT,
    PARTS,
    TASKS,
    UPDATE_RULE,
    VECTOR_SIZE,
    VECTORS,
    WARM_UP,
    WIDTHS,
    auto_lengths,
    timers_of,
)
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport

STYLE = styles_beside(__file__)
FIVE = {part: PARTS[part] for part in ("Buckets", "Tensor", "Model", "Optimizer", "Pacing")}
FIVE["Optimizer"] = UPDATE_RULE
SHORT_NAMES = {"hidden": "the number of units", "dropout": "dropout", "pool": "pooling"}


def five_parts(plan: TrainingPlan, run: RunReport | None) -> Markup:
    """A part is marked where it differs from the run on show."""
    settings, model = plan.settings, plan.settings[MODEL]
    changed = plan.differences(run.plan) if run else []
    taken: set[str] = set()

    def card(part: str, says: str, lesson: str, *carried: Control[Any], **more: str) -> str:
        query = urlencode({control.key: control.write(settings[control]) for control in carried} | more)
        taken.update(control.key for control in carried)
        is_changed = any(control in changed for control in FIVE[part])
        look, mark = (' class="changed"', " <i>changed</i>") if is_changed else ("", "")
        # A new tab, since loading another page in this one would end the visitor's runs.
        return (
            f'<a href="{lesson}?{for_html(query)}"{look} target="_blank" '
            'title="Open its lesson in a new tab">'
            f"<b>{part} ↗</b>{mark}<span>{says}</span></a>"
        )

    buckets, timers = settings[NUM_BUCKETS], timers_of(settings)
    batches = (
        f"{buckets} buckets of equal width (DJL)"
        if buckets > 1
        else "random"
        if settings[SHUFFLE]
        else "by length"
    )
    layout = model.upper() if WIDTHS in plan.values else "RNN"
    texts = () if settings[CORPUS] in TASKS else (CORPUS,)
    tensor = (*texts, MAX_LENGTH, BATCH_SIZE, VECTORS, VECTOR_SIZE, MASK, ALONG_HEIGHT)
    shape = {"format": layout}
    if WIDTHS in plan.values:
        shape |= {"filters": str(settings[HIDDEN]), "widths": WIDTHS.write(settings[WIDTHS])}
    if model == "lstm":
        said = f"LSTM, {settings[HIDDEN]} units, {plan.shown(GATE)} gates"
        network = card("Model", said, "activations", GATE, CELL, OUT, FORGET_BIAS)
    elif model == "rnn":
        said = f"RNN, {settings[HIDDEN]} units, {plan.shown(CELL)}"
        network = card("Model", said, "activations", CELL, view="rnn")
    else:
        said = (
            f"{settings[HIDDEN]} filters of width {plan.shown(WIDTHS)}" if WIDTHS in plan.values else "mean"
        )
        network = card(
            "Model", said, "layouts", *tensor, **shape, view="network" if WIDTHS in plan.values else "tensor"
        )
    pace = f"{settings[MODE]}, {' + '.join(map(str, timers.values()))} ms" if timers else "off"
    # The Adam lesson has no “auto”, but its default lengths fit its default run in the same way.
    auto = auto_lengths(settings)
    taken.update(control.key for control in auto)
    optimizer = [control for control in UPDATE_RULE if control in plan.values and control not in auto]
    cards = [
        card(
            "Buckets",
            f"batches of {settings[BATCH_SIZE]}, {batches}",
            "buckets",
            *texts,
            MAX_LENGTH,
            *PARTS["Buckets"],
            rule="equal_widths",
        ),
        card(
            "Tensor",
            f"{layout} {_shape(plan)}" + ", no mask" * (not settings[MASK]),
            "layouts",
            *tensor,
            **shape,
        ),
        network,
        card("Optimizer", _update_rule(plan), "adam", *optimizer),
        card("Pacing", pace, "pacing", *PARTS["Pacing"]),
    ]
    taken |= {MODEL.key} | ({HIDDEN.key, WIDTHS.key} if WIDTHS in plan.values else set())  # in `shape`
    used = (control for part in FIVE.values() for control in part if control in plan.values)
    behind = ["the generated texts"] * (not texts)
    behind += [SHORT_NAMES.get(each.key, f"“{each.label}”") for each in used if each.key not in taken]
    note = f"Each part opens its lesson with its settings. These stay behind: {', '.join(behind)}"
    return Markup(
        "The five parts",
        "The present settings of the five parts, each a link to its lesson.",
        f'{STYLE}<div class="parts">{"".join(cards)}</div><p class="parts-note">{note}.</p>',
        heading=False,
    )


def _update_rule(plan: TrainingPlan) -> str:
    settings = plan.settings
    is_adamw = settings[OPTIMIZER] == "adam" and plan.values.get(DECAY) == "decoupled"
    said = {
        f"{'AdamW' if is_adamw else plan.shown(OPTIMIZER)}, rate {plan.shown(LR)}": True,
        "warm-up": settings[WARM_UP] > 0,
        "schedule": settings[SCHEDULE] != "fixed",
        f"clipped at {CLIP_AT.write(settings[CLIP_AT])}": settings[CLIP] != "off",
        f"decay {plan.shown(WEIGHT_DECAY)}": settings[WEIGHT_DECAY] > 0,
    }
    return ", ".join(words for words, applies in said.items() if applies)


def _shape(plan: TrainingPlan) -> str:
    """The tensor that this model takes."""
    settings = plan.settings
    size = plan.frozen_size or settings[VECTOR_SIZE]
    if settings[MODEL] != "cnn2d":
        return f"[{settings[BATCH_SIZE]}, {size}, words]"
    image = f"words, {size}" if settings[ALONG_HEIGHT] else f"{size}, words"
    return f"[{settings[BATCH_SIZE]}, 1, {image}]"

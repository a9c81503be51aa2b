"""One iteration's parts and timers, which the guide and the experiments show first."""

from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import plural
from looplab.lessons.pacing.controls import WORK_MS, timers
from looplab.lessons.pacing.model.timeline import WORK_SHARES

PARTS = {
    "forward": ("forward pass", "computes the loss"),
    "backward": ("backward pass", "finds the gradient"),
    "iteration": ("update", "moves the weights"),
}


def loop(settings: Settings) -> Scene:
    work = settings[WORK_MS]
    on = {hook: ms for hook, ms in timers(settings).items() if hook in PARTS}
    boxes = "".join(
        f'<li class="work"><b>{name}</b> {purpose} <span>{WORK_SHARES[hook] * work:,g} ms</span></li> '
        + (f'<li class="timer"><b>timer</b> <span>{on[hook]:,} ms</span></li> ' if hook in on else "")
        for hook, (name, purpose) in PARTS.items()
    )
    summary = f"The work in one iteration takes {work:,} ms."
    if on:
        summary += (
            f" The listener has {'a timer' if len(on) == 1 else f'{len(on)} timers'} in each iteration."
        )
    elif work and not timers(settings):
        rate = f"{1000 / work:,.4g} {plural(1000 / work, 'iteration')}"
        summary += f" With no pause, the loop runs {rate} a second."
    html = f'<div class="loop"><ol>{boxes}</ol><p>Then the loop starts again, with the next batch.</p></div>'
    alt = "The three parts of an iteration in order, each with its time and any timer that follows it."
    return Scene(
        summary,
        [[Markup("One iteration", alt, styles_beside(__file__) + html, height=150)]],
        table=lambda: {
            "hook": list(PARTS),
            "work_ms": [WORK_SHARES[hook] * work for hook in PARTS],
            "timer_ms": [on.get(hook, 0) for hook in PARTS],
        },
    )

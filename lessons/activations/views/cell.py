"""The cell's view: its diagram, beside every quantity over time."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.lessons.activations.controls import PADS, UNIT, setup_of
from looplab.lessons.activations.model.cells import CellRun, run_cell
from looplab.lessons.activations.views.catalogue import WIRES, name_of
from looplab.lessons.activations.views.cell_diagram import diagram
from looplab.lessons.activations.views.cell_numbers import for_formulas
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.activations.views.time_series import heat_maps, time_series
from looplab.lessons.kit.declare.scene import Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import EXACT, MOST_DIGITS
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted, format_number, percent

CHART_HEIGHTS = {"x": 1, "f": 1, "i": 1, "g": 1, "o": 1, "c": 2.2, "h": 2.2}
ODD_GATE = (
    'A gate ringed in <span class="odd-gate">dashed red</span> is outside the range from 0 to 1, so it '
    "enlarges what passes through it, or flips its sign."
)


def cell_view(settings: Settings) -> Scene:
    run = run_cell(setup_of(settings))
    units, steps = run.setup.weights.units, np.arange(1, run.steps + 1)
    unit = min(settings[UNIT], units) - 1
    wires = {name: values[:, unit] for name, values in run.values.items()}
    # Open on the step that changes the memory most, among those whose numbers are easy to follow.
    change = np.where(abs(wires["c"]) < 10, abs(wires["c"].astype(float) - wires["old_c"]), -1)
    start = min(run.setup.steps, len(steps)) - 1 if run.setup.pads else int(change.argmax())
    odd = abs(np.array([wires[gate] for gate in "fio"]) - 0.5).max() > 0.5
    return Scene(
        overflow_in_words(run) or _summary(run, unit),
        [
            [
                diagram(run.setup, wires, unit),
                time_series(run, CHART_HEIGHTS) if units == 1 else heat_maps(run, unit),
            ]
        ],
        scrubber=Scrubber("Step", steps, start=start, seconds=float(np.clip(0.6 * len(steps), 2, 16))),
        caption=styles_beside(__file__)
        + _formulas(name_of(run.setup.out), run.setup.cell_clip, run.setup.steps)
        + (ODD_GATE if odd else ""),
        values=for_formulas(wires, run.setup.cell_clip or np.inf),
        warning=f"There is no unit {settings[UNIT]}, so the diagram shows unit {units}."
        if 1 < units < settings[UNIT]
        else "",
        table=lambda: {"step": steps, **wires},
    )


def over_time(settings: Settings) -> Scene:
    """The same with the chart first, for experiments whose point is there."""
    scene = cell_view(settings)
    cell, chart = scene.panels
    return replace(scene, rows=[[replace(chart, width=1.3), cell]])


def overflow_in_words(run: CellRun) -> str:
    if not (overflow := run.overflow):
        return ""
    if overflow.cause == "g":
        why = f"{name_of(run.setup.cell)} puts no limit on the candidate g"
    else:
        why = f"{name_of(run.setup.gate)} lets the {WIRES[overflow.cause][1]} go above 1"
    broken = f"{WIRES[overflow.quantity][1]} {overflow.quantity}"
    sizes = listed([f"{format_number(size)} at step {step}" for step, size in overflow.sizes.items()])
    return (
        f"At step {overflow.step}, the {broken} overflows (it is too large for float32), because {why}. "
        f"The size of {overflow.cause} is {sizes}."
    )


def _summary(run: CellRun, unit: int) -> str:
    setup = run.setup
    c, h, f = (run.values[name][:, unit] for name in "chf")
    whose = f"Unit {unit + 1}'s" if setup.weights.units > 1 else "The"
    if setup.pads:
        last, pads = len(setup.x) - 1, counted(setup.pads, "padding step")
        if setup.use_lengths:
            h_end, c_end = format_number(h[-1]), format_number(c[-1])
            return f"The LSTM skips {pads}, so h stays at {h_end} and c at {c_end}."
        h_course, c_course = _course(h[last], h[-1]), _course(c[last], c[-1])
        return f"Over {pads}, {whose.lower()} output h {h_course}, and c {c_course}."
    if not c.any():
        shut = "the input gate is shut or the candidate is 0 at every step, so nothing is added"
        why = "the first step erases it, and nothing is added later" if setup.c0 else shut
        return f"{whose} memory c stays at 0: {why}."
    peak = int(abs(c).argmax())
    course = f"reaches {format_number(c[peak])} at step {peak + 1} and ends" if peak < len(c) - 1 else "ends"
    if f.max() > 1:
        why = f"The forget gate rises to {format_number(f.max())}, and above 1 it enlarges the memory"
    elif f.min() < 0:
        why = f"The forget gate falls to {format_number(f.min())}, and below 0 it flips the memory's sign"
    else:
        why = f"On a typical step (the median), the forget gate keeps {percent(float(np.median(f)), 1)} of it"
    return f"{whose} memory c {course} at {format_number(c[-1])}. {why}."


def _course(before: float, after: float) -> str:
    first, last = format_number(before), format_number(after)
    return f"is about {last} before and after" if first == last else f"goes from {first} to {last}"


@lru_cache(maxsize=32)
def _formulas(out: str, limit: float | None, steps: int) -> str:
    def letter(name: str) -> str:
        return f'<b style="color:{WIRES[name][0]}">{name}</b>'

    def number(name: str) -> str:
        return slot(name, EXACT, colour=WIRES[name[-1]][0])

    f, i, g, o, c, h = map(letter, "figoch")
    clip = "clip({{}}, −{0}, {0})".format(format_number(limit, MOST_DIGITS)) if limit else "{}"
    in_letters = clip.format(f"{f} × old {c} + {i} × {g}")
    in_numbers = clip.format(f"{number('f')} × {number('old_c')} + {number('i')} × {number('g')}")
    part = '<span class="cell-formula">'
    return (
        f'<div data-only data-frames="0-{steps - 1}">{part}{c} = {in_letters} = {in_numbers} = '
        f"<b>{number('c')}</b></span>{part}{h} = {o} × {out}({c}) = {number('o')} × "
        f"{number('out_c')} = <b>{number('h')}</b></span></div>"
        f'<div data-only data-frames="{steps}-{steps + PADS.most}">'
        "This step is padding. The LSTM keeps c and h as they were, and lists 0 as its output.</div>"
    )

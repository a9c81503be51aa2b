"""The first view: the optimizer's path across a surface, beside what the slider in hand acts on."""

from dataclasses import replace

from looplab.lessons.adam.controls import pins
from looplab.lessons.adam.controls.optimizer import FOLDS, LR, MAIN, OPTIMIZER, recipe
from looplab.lessons.adam.controls.surface import ANGLE, BATCH_SIZE, GROUND, LOSS, SCATTER, SURFACE, landscape
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.slider_terms import slider_terms
from looplab.lessons.adam.views.batch_diagram import batch_diagram, batch_note
from looplab.lessons.adam.views.charts import loss_curves, over_steps
from looplab.lessons.adam.views.drawn_run import run_of
from looplab.lessons.adam.views.loss_notes import curvature_note, formula_row
from looplab.lessons.adam.views.markup import ButtonPanel
from looplab.lessons.adam.views.path_3d import path_3d
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.pinned_runs import pinned
from looplab.lessons.adam.views.sentences import outcome, warning
from looplab.lessons.adam.views.slider_charts import slider_charts
from looplab.lessons.adam.views.slider_notes import slider_notes
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Frames, Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings

LOOK = Choice(
    "look",
    "Draw it as",
    "map",
    "As a contour map, seen from above, or as a 3-D surface that you can turn.",
    options={"map": "map", "3d": "3-D"},
    style="buttons",
)


# Each surface's shape, and what it shows about Adam.
_CAPTIONS = {
    "ravine": (
        "A ravine is a valley with steep sides.",
        "Adam gives each weight its own step size. That helps less when the valley runs diagonally.",
    ),
    "rosenbrock": (
        "This narrow valley bends.",
        "The steep start makes v large, so Adam's later steps are short. With β₂ = 0.9, v forgets the start "
        "sooner, and Adam gets much further.",
    ),
    "saddle": (
        "The start is almost exactly on a ridge between two minima.",
        "Adam leaves the ridge at once, because it divides the tiny gradient by its own size. With ε = 0.1, "
        "it first follows the ridge to the saddle point in the middle.",
    ),
    "plateau": (
        "A plateau is almost flat, so its gradient is tiny.",
        "With its usual ε, Adam still crosses it at full speed. With ε = 0.01, which is more than the "
        "gradient, Adam hardly moves.",
    ),
    "minima": (
        "Each small hollow is a local minimum.",
        "With a learning rate of 0.1, Adam stays in one of them. With 0.7, it jumps over them.",
    ),
    "cliff": (
        "At the cliff, the gradient is huge for a moment.",
        "That makes v large, so Adam's later steps are short. Clipping the gradient prevents this.",
    ),
    "regression": (
        "The model is the line w₁·x.",
        "For 6 rare rows it adds w₂, which therefore learns more slowly than w₁.",
    ),
}


def draw(settings: Settings) -> Scene:
    land, chosen = landscape(settings), recipe(settings)
    own = run_of(land, chosen)
    shown_runs = [own, *pinned(settings).values()]
    main = path_3d(land, shown_runs) if settings[LOOK] == "3d" else path_plot(land, shown_runs, trail=True)
    loss = replace(loss_curves(land, shown_runs), width=0.8, zoom_key=f"{land.name} {land.formula}")
    charts: list[Plot | Markup] = [replace(loss, for_control=LR.key, trails=(len(loss.data) - 2,))]
    notes, has_batch = [], land.name == "regression" and settings[LOOK] == "map"
    if terms := slider_terms(own.run, chosen, land.axes):
        charts += slider_charts(terms, own.weights, loss)
        notes = slider_notes(settings, terms, own.weights, has_batch)
    if has_batch:  # As the first chart, it shows on opening.
        charts, notes = [batch_diagram(land, own.run), *charts], [batch_note(land), *notes]
    shape, lesson = _CAPTIONS.get(land.name, ("", ""))
    values: dict[str, Frames] = {}
    if land.typed or chosen.optimizer != "adam":
        lesson, values = curvature_note(land, chosen, own.run.weights[own.run.good])
    if settings[LOOK] == "3d":
        shape += " The height is compressed, so that the low ground shows."
    return Scene(
        f"{own.name} {outcome(land, own.run)}.",
        [[main, *charts], *[notes] * bool(notes), *formula_row(land), [_buttons(settings, land)]],
        scrubber=over_steps(land),
        caption=f"{shape} {lesson}".strip(),
        values=values,
        warning=warning(settings, shown_runs),
        downloads=[own.download],
    )


def _buttons(settings: Settings, land: Landscape) -> Markup:
    panel, in_3d, buttons = ButtonPanel(), settings[LOOK] == "3d", []
    if land.name == "ravine":
        rotated = settings[ANGLE] == 45
        buttons.append(panel.button("Rotate 45°", {ANGLE: None if rotated else 45.0}, rotated))
    if land.name == "regression":
        is_wide = settings[SCATTER] == 1
        buttons.append(panel.button("Scatter the data", {SCATTER: None if is_wide else 1.0}, is_wide))
    if in_3d or len(land.axes) == 2:
        buttons.append(panel.button("3-D", {LOOK: None if in_3d else "3d"}, in_3d))
    if pin := pins.pin(settings):
        buttons.append(panel.button("Pin this run", pin))
    if any(settings[each] for each in pins.PINS):
        buttons.append(panel.button("Clear pins", dict.fromkeys(pins.PINS)))
    html = f'<div class="buttons">{"".join(buttons)}</div>'
    return panel.strip("Tools", "See the surface in 3-D, or pin this run to keep it in the picture.", html)


VIEW = View(
    "path",
    "Path",
    draw,
    (*MAIN, OPTIMIZER, SURFACE, BATCH_SIZE, LOSS),
    folds=FOLDS | {"Surface and start": (*GROUND, LOOK)},
)

"""The surface that the optimizers cross, and the arithmetic that they use."""

from looplab.lessons.adam.model.problems import MOST_STEPS, Landscape
from looplab.lessons.adam.model.regression import ROWS
from looplab.lessons.adam.model.typed.formula import EXAMPLE, formula_of
from looplab.lessons.adam.model.typed.parser import LONGEST, with_signs
from looplab.lessons.kit.declare.controls import Choice, Number, Text, Whole
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS

# A label cannot change with the link, and a typed loss has its own names for the weights.
ORDINALS = ("first", "second")
_SET_FOR_ONE_LOSS = ("start_x", "start_y", *(f"{kind}_lr" for kind in OWN_SETTINGS))


def names_two_losses(settings: Settings) -> bool:
    """The menu and the box clear each other, so it takes a link or a lock. The formula is then used."""
    return settings.given.get("surface", "typed") != "typed" and bool(settings.given.get("loss", "").strip())


SURFACE = Choice(
    "surface",
    "Surface",
    "ravine",
    "The loss as a function of two weights.",
    options={
        "ravine": "Ravine",
        "rosenbrock": "Rosenbrock",
        "saddle": "Saddle",
        "plateau": "Plateau",
        "minima": "Several minima",
        "cliff": "Cliff",
        "regression": "Regression",
        "typed": "Your formula",
    },
    default_for=lambda settings: "typed" if settings.given.get("loss", "").strip() else "ravine",
    when=lambda settings: not names_two_losses(settings),
    clears=("loss", *_SET_FOR_ONE_LOSS),
)
LOSS = Text(
    "loss",
    "Or type a loss",
    "",
    "A formula in one or two weights, such as x and y, w and b, or x[0] and x[1]. It takes the place of the "
    "surface. Write it as in your notes, in Python or in LaTeX. log is the natural logarithm.",
    longest=LONGEST,
    check=lambda text: text.strip() and formula_of(text),
    check_knows_longest=True,
    tidy=with_signs,
    rule="a formula in one or two weights",
    placeholder=EXAMPLE,
    default_for=lambda settings: EXAMPLE if settings.given.get("surface") == "typed" else "",
    clears=("surface", *_SET_FOR_ONE_LOSS),
)


def _on_ravine(settings: Settings) -> bool:
    return settings[SURFACE] == "ravine" and not settings[LOSS].strip()


STEEPNESS = Number(
    "steepness",
    "Steepness",
    Landscape.steepness,
    "How many times more curved the ravine is across than along.",
    least=1,
    most=1000,
    scale="log",
    when=_on_ravine,
)
ANGLE = Number(
    "angle",
    "Rotation (°)",
    0.0,
    "Rotates the ravine against the axes of the weights.",
    least=-90,
    most=90,
    step=15,
    when=_on_ravine,
)


def _on_regression(settings: Settings) -> bool:
    return settings[SURFACE] == "regression" and not settings[LOSS].strip()


BATCH_SIZE = Whole(
    "batch_size",
    "Batch size",
    Landscape.batch_size,
    "How many rows each step's gradient comes from. They are drawn at random, so a row may repeat. "
    f"At {ROWS}, every step uses each row once.",
    least=1,
    most=ROWS,
    marks=(1, 2, 4, 8, 16, 32, 64, ROWS),
    when=_on_regression,
)
SCATTER = Number(
    "scatter",
    "Scatter of the data",
    Landscape.scatter,
    "How far the rows lie from the true line: the standard deviation of each target's random error.",
    least=0.01,
    most=2,
    scale="log",
    when=_on_regression,
)
NOISE = Number(
    "noise",
    "Gradient noise",
    0.0,
    "The spread of the random error added to every gradient.",
    least=0.001,
    most=100,
    scale="log",
    zero="off",
)
SEED = Whole("seed", "Seed", 0, "Picks the noise and the minibatches.", least=0, most=99)
STEPS = Whole("steps", "Steps", Landscape.steps, "How long the run is.", least=1, most=MOST_STEPS)


def _start(axis: int) -> Number:
    def usual(settings: Settings) -> float:
        return landscape(settings).surface.start[axis]

    return Number(
        f"start_{'xy'[axis]}",
        f"Start of the {ORDINALS[axis]} weight",
        Landscape().start[axis],
        f"The weight on the map's {('horizontal', 'vertical')[axis]} axis, at step 0. "
        "A click on the map sets it too.",
        least=-100,
        most=100,
        default_for=usual,
    )


START_X, START_Y = _start(0), _start(1)
PRECISION = Choice(
    "precision",
    "Float type",
    "float64",
    "How the weights, the gradient, m and v are stored.",
    options={name: name for name in ("float16", "float32", "float64")},
    style="buttons",
)
GROUND = (SURFACE, LOSS, STEEPNESS, ANGLE, BATCH_SIZE, SCATTER, NOISE, SEED, STEPS, START_X, START_Y)


def landscape(settings: Settings) -> Landscape:
    shape = settings if _on_ravine(settings) else Settings()  # so that the other surfaces stay in the caches
    data = settings if _on_regression(settings) else Settings()
    formula = settings[LOSS] if settings[LOSS].strip() else EXAMPLE * (settings[SURFACE] == "typed")
    return Landscape(
        name="typed" if formula else settings[SURFACE],
        formula=formula,
        steepness=shape[STEEPNESS],
        angle=shape[ANGLE],
        start_x=settings.given.get(START_X.key),
        start_y=settings.given.get(START_Y.key),
        noise=settings[NOISE],
        seed=settings[SEED],
        steps=settings[STEPS],
        precision=settings[PRECISION],
        batch_size=data[BATCH_SIZE],
        scatter=data[SCATTER],
    )

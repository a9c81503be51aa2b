"""A note for each slider: what it does in this run. If that is little, why, and a case where it does more."""

from collections.abc import Sequence

import numpy as np

from looplab.lessons.adam.controls.optimizer import BETA2, EPSILON, OPTIMIZER, RECIPE
from looplab.lessons.adam.controls.surface import GROUND, PRECISION, STEPS, SURFACE
from looplab.lessons.adam.model.slider_terms import SliderTerms
from looplab.lessons.adam.model.step_terms import horizon
from looplab.lessons.adam.views.drawn_run import EPSILON_COLOUR, MEAN, SIZE
from looplab.lessons.adam.views.markup import ButtonPanel, coloured
from looplab.lessons.adam.views.slider_charts import TITLES
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.text import counted, for_html, format_number

SLIGHT = 0.15  # a share of a step that the eye hardly sees
CASES: dict[str, Changes] = {
    "beta2": {SURFACE: "cliff", STEPS: 300, BETA2: 0.95},
    "epsilon": {SURFACE: "plateau", EPSILON: 0.01},
}

Note = tuple[str, bool]  # its HTML, and whether the slider has little effect here


def slider_notes(
    settings: Settings, terms: SliderTerms, names: Sequence[str], has_batch: bool
) -> list[Markup]:
    """SGD has only its learning rate, and gets none. With `has_batch`, the batch size has a chart too."""
    keys = [key for key in TITLES if terms.recipe.has(key)]
    sliders = ["the batch size"] * has_batch + [TITLES[key] for key in keys]
    w, notes = for_html(names[terms.weight]), {"lr": (_rate(terms, sliders), False)} if keys else {}
    for key in keys:
        write = {"beta1": _mean, "momentum": _mean, "beta2": _size, "rho": _size, "epsilon": _epsilon}[key]
        notes[key] = write(terms, key, w)
    return [_panel(settings, key, *each) for key, each in notes.items()]


def _panel(settings: Settings, key: str, words: str, is_slight: bool) -> Markup:
    panel, name = ButtonPanel(), TITLES.get(key, "the learning rate")
    if is_slight and key in CASES:
        # Whatever else has been set might spoil the case.
        others = (each for each in (*RECIPE, *GROUND, PRECISION) if each is not OPTIMIZER)
        usual: Changes = {each: None for each in others if each.key in settings.given}
        words += " " + panel.button(f"See where {name} matters", {**usual, **CASES[key]})
    return note(key, name, words, panel)


def note(key: str, name: str, words: str, panel: ButtonPanel | None = None) -> Markup:
    """Shows while the slider with this key is in hand. `panel` has made any buttons among the words."""
    html = f'<p class="slider-note">{words}</p>'
    panel = panel or ButtonPanel()
    alt = f"What {name} does in this run."
    return panel.strip(f"Note on {name}", alt, html, styled_by=__file__, for_control=key)


def _rate(terms: SliderTerms, others: Sequence[str]) -> str:
    *most, last = others
    sliders = f"{', '.join(most)} or {last}" if most else last
    return (
        "The <b>learning rate</b> scales every step. Here the longest step moves a weight by "
        f"{format_number(np.abs(terms.step).max())}. Move {sliders} to see what it acts on."
    )


def _memory(terms: SliderTerms, key: str, name: str, colour: str) -> tuple[str, float]:
    """How many steps m or v remembers, in words and as a number."""
    beta = getattr(terms.recipe, key)
    span = f"about {counted(round(horizon(beta)), 'step')}" if beta else "only the newest gradient"
    setting = f"<b>{TITLES[key]} = {format_number(beta, 7)}</b>"
    return f"At {setting}, {coloured(name, colour)} remembers {span}", horizon(beta)


def _too_long(memory: str, count: int) -> Note:
    return f"{memory}. The run has {count}, so a higher value changes little.", True


def _mean(terms: SliderTerms, key: str, w: str) -> Note:
    (memory, span), count = _memory(terms, key, terms.m_name, MEAN), len(terms.g)
    if span == 1:
        return f"{memory}, so there is no momentum.", False
    if span >= 8 * count and terms.are_means:
        return _too_long(memory, count)
    uphill = f"{terms.uphill_steps or 'none'} of the {counted(count, 'step')}"
    return f"{memory}, so it lags behind the gradient. It carries {w} uphill in {uphill}.", False


def _size(terms: SliderTerms, key: str, w: str) -> Note:
    (memory, span), count = _memory(terms, key, "v", SIZE), len(terms.g)
    root, shares = coloured(terms.root_name, SIZE), terms.epsilon_shares
    if shares.size and shares.min() > 1 - SLIGHT and terms.is_epsilon_plain:
        share = f"at least {np.floor(100 * shares.min()):.0f}% of {root} + ε"
        return f"In every step, ε is {share}. So v and <b>{TITLES[key]}</b> have little effect.", True
    # AMSGrad's largest v, and an ε that is added before the correction, depend on β₂ in other ways.
    is_plain = not terms.recipe.amsgrad and (terms.is_epsilon_plain or (shares < SLIGHT).all())
    if span >= 0.8 * count and terms.are_means and is_plain:
        return _too_long(memory, count)
    roots = terms.root[:, terms.weight]
    top, last = format_number(roots.max(), 2), format_number(roots[-1], 2)
    course = f"ends at its highest, {top}" if top == last else f"falls from {top} to {last}"
    return f"{memory}. The steps of {w} are divided by {root}, which {course}.", False


def _epsilon(terms: SliderTerms, key: str, w: str) -> Note:
    shares, root = terms.epsilon_shares, coloured(terms.root_name, SIZE)
    own = coloured("ε" if terms.is_epsilon_plain else "ε / √c₂", EPSILON_COLOUR)
    if not shares.size:
        return f"No weight moves, so {own} has no step to shorten.", True
    least, most = format_number(terms.root[terms.step != 0].min(), 2), float(shares.max())
    why = f"A step is divided by {root} + {own}. The smallest {root} here is {least}, so ε shortens"
    if most < SLIGHT:
        return f"{why} no step by more than {np.ceil(1000 * most) / 10 or 0.1:g}%.", True
    return f"{why} a step by {'more than 99%' if most > 0.99 else f'up to {most:.0%}'}.", False

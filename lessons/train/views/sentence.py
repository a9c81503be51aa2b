"""How a trained model reads the visitor's own sentence."""

import numpy as np

from looplab.engine import InputError
from looplab.engine.review import Reading
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, DASHES, GOLD, GREEN, GREY, ORANGE, PURPLE, SYMBOLS, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html, for_plotly
from looplab.lessons.train.controls import TEXT, design_of
from looplab.lessons.train.model.measures import word_votes
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import history_of
from looplab.lessons.train.runs.plans import TrainingPlan, plan_of
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.curves import curves
from looplab.lessons.train.views.run_status import facts_of

GATES = {"input gate": GREEN, "forget gate": PURPLE, "output gate": GOLD}
MOST_WINDOWS = 8
STYLE = styles_beside(__file__)


def draw(settings: Settings) -> Scene:
    data = chosen(settings)
    plan = plan_of(settings, data)
    kept = history_of(settings).showing(plan)
    if kept is None:
        return curves(None, plan)
    run = kept.report()
    if not (run.status.ended and run.review and run.review.epochs):
        return curves(run, plan)
    text = plan.settings[TEXT].strip() or next((mistake.text for mistake in run.review.mistakes), "")
    return sentence(run, plan, run.review.classes, kept.read(text, data.vectors))


def sentence(run: RunReport, plan: TrainingPlan, classes: list[str], reading: Reading) -> Scene:
    if not np.isfinite(reading.probabilities).all():
        raise InputError(
            "On this sentence the model's numbers overflow. Try a shorter one, or train with tanh."
        )
    ranked = np.argsort(-reading.probabilities, kind="stable")[:3]
    answer, second = (clip(classes[n], 30) for n in ranked[:2])
    said = f"“{answer}”, with a probability of {reading.probabilities[ranked[0]]:.0%}"
    odds = _odds([(classes[n], reading.probabilities[n]) for n in ranked])
    caption = facts_of(run, plan)
    if not reading.words:
        return Scene(
            f"With no word that it knows, the model falls back on {said}.", [[odds]], caption=caption
        )
    design = design_of(run.plan.settings)
    traced = design.model != "lstm" or design.pool == "max"
    start, stop = reading.windows[reading.votes.argmax()]
    most = f", most of all because of “{clip(' '.join(reading.words[start:stop]), 40)}”" if traced else ""
    below = _windows(reading, answer, second, design.convolves) if reading.gates is None else _gates(reading)
    rows: list[list[Plot | Markup]] = [[_words(reading, answer, second, traced), odds], [below]]
    return Scene(f"The model answers {said}{most}.", rows, caption=caption)


def _words(reading: Reading, answer: str, second: str, traced: bool) -> Markup:
    votes = word_votes(reading) * traced
    shade = 0.4 / max(float(abs(votes).max()), 1e-9)
    words = "".join(
        f'<span style="background:{tint(BLUE if vote > 0 else ORANGE, round(abs(vote) * shade, 2))}">'
        f"{for_html(word)}" + f"<small>{vote:+z.1f}</small>".replace("-", "−") * traced + "</span>"
        for word, vote in zip(reading.words, votes.tolist(), strict=True)
    )
    notes = [f"+ speaks for “{answer}”, − for “{second}”." if traced else "Only the last state is read."]
    if reading.unknown:
        notes.append(f"Left out as unknown: {clip(', '.join(reading.unknown), 120)}.")
    html = f'{STYLE}<div class="word-votes">{words}</div><p>{for_html(" ".join(notes))}</p>'
    return Markup(
        "Word by word", "The words that were read, each with its pull on the answer.", html, width=3
    )


def _odds(ranked: list[tuple[str, float]]) -> Markup:
    bars = "".join(
        f"<span>{for_html(clip(name, 18))}</span>"
        f'<i style="width:{max(share, 0.01):.0%};background:{colour}"></i><b>{share:.0%}</b>'
        for (name, share), colour in zip(ranked, (BLUE, ORANGE, GREY), strict=False)
    )
    return Markup("Prediction", "The likeliest labels.", f'{STYLE}<div class="likeliest-labels">{bars}</div>')


def _gates(reading: Reading) -> Plot:
    assert reading.gates is not None
    places, words = np.arange(len(reading.words)), [for_plotly(clip(word, 14)) for word in reading.words]
    traces = [
        {
            "name": name,
            "x": places,
            "y": values,
            "text": words,
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": 2.5},
            "marker": {"symbol": symbol, "size": 8},
            "hovertemplate": "%{text}: %{y:.2f}",
        }
        for (name, colour), values, dash, symbol in zip(
            GATES.items(), reading.gates, DASHES, SYMBOLS, strict=False
        )
    ]
    return Plot(
        "Gates",
        "How far the input, forget and output gates are open at each word, averaged over the units.",
        traces,
        {
            "xaxis": {"tickvals": places, "ticktext": words, "zeroline": False},
            "yaxis": {"title": {"text": "open, mean of the units"}},
        },
    )


def _windows(reading: Reading, answer: str, second: str, pooled: bool) -> Plot:
    best = np.argsort(-abs(reading.votes), kind="stable")[:MOST_WINDOWS]
    names = [
        for_plotly(clip(" ".join(reading.words[start:stop]), 36)) for start, stop in reading.windows[best]
    ]
    if pooled:
        won = (f"{wins} filter{'s' * (wins != 1)}" for wins in reading.wins[best].tolist())
        names = [f"<b>{name}</b>  ({filters})" for name, filters in zip(names, won, strict=True)]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": reading.votes[best],
        "y": np.arange(len(best)),
        "marker": {"color": [tint(BLUE if vote > 0 else ORANGE, 0.7) for vote in reading.votes[best]]},
        "hovertemplate": "%{x:+.2f}<extra></extra>",
    }
    return Plot(
        "Windows that won the pool" if pooled else "Each word's vote",
        "The stretches of words that count most, and which answer each speaks for.",
        [trace],
        {
            "xaxis": {"title": {"text": for_plotly(f"← {second}   ·   {answer} →")}},
            "yaxis": {"tickvals": trace["y"], "ticktext": names, "autorange": "reversed", "zeroline": False},
        },
    )

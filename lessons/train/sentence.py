"""How a trained model reads the visitor's own sentence."""

from dataclasses import replace

import numpy as np

from looplab.engine import InputError
from looplab.engine.classifier import Classifier
from looplab.engine.review import Reading, read_text
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.stage.palette import BLUE, DASHES, GOLD, GREEN, GREY, ORANGE, PURPLE, SYMBOLS, tint
from looplab.lessons.kit.text import clip, for_html, for_plotly
from looplab.lessons.train.controls import TEXT, VECTORS
from looplab.lessons.train.curves import curves, facts_of
from looplab.lessons.train.data import chosen
from looplab.lessons.train.plans import Plan
from looplab.lessons.train.runs import Entry, Runs

GATES = {"input gate": GREEN, "forget gate": PURPLE, "output gate": GOLD}
MOST_WINDOWS = 8
STYLE = f"""<style>
.read {{ display: flex; flex-wrap: wrap; gap: .3rem; margin: .3rem 0; font-size: 1.15rem }}
.read span {{ padding: .1rem .45rem; border-radius: .4rem; text-align: center; overflow-wrap: anywhere }}
.read small {{ display: block; font-size: .75rem }}
.read + p {{ margin: 0; font-size: .85rem; color: {GREY} }}
.odds {{ display: grid; grid-template-columns: auto 1fr auto; align-items: center; gap: .3rem .6rem }}
.odds i {{ height: 1rem; border-radius: .3rem }}
</style>"""


def sentence(runs: Runs, plan: Plan) -> Scene:
    entry = runs.showing(plan)
    result = entry.job.result if entry else None
    if entry is None or result is None or not result.review.epochs:
        return curves(runs, plan)
    classifier = _whole(result.classifier, entry, plan)
    text = plan.settings[TEXT].strip() or next((mistake.text for mistake in result.review.mistakes), "")
    if entry.last_read is None or entry.last_read[0] != text:
        entry.last_read = text, read_text(classifier, text)
    reading = entry.last_read[1]
    if not np.isfinite(reading.probabilities).all():
        raise InputError(
            "On this sentence the model's numbers overflow. Try a shorter one, or train with tanh."
        )
    ranked = np.argsort(-reading.probabilities, kind="stable")[:3]
    answer, second = (clip(classifier.classes[n], 30) for n in ranked[:2])
    said = f"“{answer}”, with a probability of {reading.probabilities[ranked[0]]:.0%}"
    odds = _odds([(classifier.classes[n], reading.probabilities[n]) for n in ranked])
    caption = facts_of(entry, result.review, plan)
    if not reading.words:
        return Scene(
            f"With no word that it knows, the model falls back on {said}.", [[odds]], caption=caption
        )
    design = classifier.design
    traced = design.model != "lstm" or design.pool == "max"
    start, stop = reading.windows[reading.votes.argmax()]
    most = f", most of all because of “{clip(' '.join(reading.words[start:stop]), 40)}”" if traced else ""
    below = _windows(reading, answer, second, design.convolves) if reading.gates is None else _gates(reading)
    rows: list[list[Plot | Markup]] = [[_words(reading, answer, second, traced), odds], [below]]
    return Scene(f"The model answers {said}{most}.", rows, caption=caption)


def _whole(classifier: Classifier | None, entry: Entry, plan: Plan) -> Classifier:
    """A finished run is kept without its frozen vectors, which the chooser still has."""
    if classifier is None:
        raise InputError(
            f"The weights of run {entry.letter} made room for others'. Press Train to get them back."
        )
    if entry.plan.frozen_size is None:
        return classifier
    vectors = chosen(plan.settings).vectors
    if vectors is None or vectors.key != entry.plan.values[VECTORS]:
        raise InputError(f"Run {entry.letter} used other word vectors. Choose them again, or press Train.")
    return replace(classifier, frozen=vectors.value, vocabulary=vectors.value.index)


def _words(reading: Reading, answer: str, second: str, traced: bool) -> Markup:
    """Each word, with its share of the votes of the windows that cover it."""
    starts, stops = reading.windows.T
    places = np.arange(len(reading.words))[:, None]
    votes = ((starts <= places) & (places < stops)) @ (reading.votes / (stops - starts)) * traced
    shade = 0.4 / max(float(abs(votes).max()), 1e-9)
    words = "".join(
        f'<span style="background:{tint(BLUE if vote > 0 else ORANGE, round(abs(vote) * shade, 2))}">'
        f"{for_html(word)}" + f"<small>{vote:+z.1f}</small>".replace("-", "−") * traced + "</span>"
        for word, vote in zip(reading.words, votes.tolist(), strict=True)
    )
    notes = [f"+ speaks for “{answer}”, − for “{second}”." if traced else "Only the last state is read."]
    if reading.unknown:
        notes.append(f"Left out as unknown: {clip(', '.join(reading.unknown), 120)}.")
    html = f'{STYLE}<div class="read">{words}</div><p>{for_html(" ".join(notes))}</p>'
    return Markup(
        "Word by word", "The words that were read, each with its pull on the answer.", html, width=3
    )


def _odds(ranked: list[tuple[str, float]]) -> Markup:
    bars = "".join(
        f"<span>{for_html(clip(name, 18))}</span>"
        f'<i style="width:{max(share, 0.01):.0%};background:{colour}"></i><b>{share:.0%}</b>'
        for (name, share), colour in zip(ranked, (BLUE, ORANGE, GREY), strict=False)
    )
    return Markup("Prediction", "The likeliest labels.", f'{STYLE}<div class="odds">{bars}</div>')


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

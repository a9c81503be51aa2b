"""How a trained model reads the visitor's own sentence."""

import unicodedata
from dataclasses import replace

import numpy as np

from looplab.engine import InputError
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, DASHES, GOLD, GREEN, GREY, ORANGE, PURPLE, SYMBOLS, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, counted, for_html, for_plotly, percent
from looplab.lessons.train.controls import SEED, TEXT, design_of
from looplab.lessons.train.model.explanation import Reading
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import history_of
from looplab.lessons.train.runs.plans import TrainingPlan, plan_of
from looplab.lessons.train.runs.report import FINISHED, RunReport
from looplab.lessons.train.views.curves import before_any_run, curves
from looplab.lessons.train.views.gradient_reach import gradient_reach
from looplab.lessons.train.views.run_status import facts_of, unfinished

GATES = {"input gate": GREEN, "forget gate": PURPLE, "output gate": GOLD}
MOST_WINDOWS = 8
SLIGHT = 0.01  # a change of probability that is not worth naming
STYLE = styles_beside(__file__)


def draw(settings: Settings) -> Scene:
    data = chosen(settings)
    plan = plan_of(settings, data)
    kept = history_of(settings).showing(plan)
    if kept is None:
        return before_any_run(plan, "Press Train. This view then shows how the model reads your sentence.")
    run = kept.report()
    if not (run.status.ended and run.review and run.review.epochs):
        return curves(run, plan)
    if text := plan.settings[TEXT].strip():
        return sentence(run, plan, run.review.classes, kept.read(text, data.vectors))
    # A run that ended within an epoch has other weights than those that made its list of mistakes.
    mistake = next((each for each in run.review.mistakes if each.whole), None)
    if mistake is None or run.fate(run.plan.settings[SEED]) != FINISHED:
        raise InputError("Type a sentence, and the model will classify it.")
    scene = sentence(run, plan, run.review.classes, kept.read(mistake.text, data.vectors))
    label = clip(mistake.label, 30)
    return replace(
        scene, summary=f"The box is empty, so here is a held-out text labelled “{label}”. {scene.summary}"
    )


def sentence(run: RunReport, plan: TrainingPlan, classes: list[str], reading: Reading) -> Scene:
    if not np.isfinite([*reading.probabilities, *reading.without]).all():
        raise InputError(
            "On this sentence the model's numbers overflow. Try a shorter one, "
            "or train with sigmoid and tanh."
        )
    ranked = np.argsort(-reading.probabilities, kind="stable")[:3]
    answer, second = (clip(classes[n], 30) for n in ranked[:2])
    said = f"“{answer}”, with a probability of {percent(reading.probabilities[ranked[0]])}"
    odds = _odds([(classes[n], reading.probabilities[n]) for n in ranked])
    rows: list[list[Plot | Markup]] = [[odds]]
    summary = f"With no word that it knows, the model answers {said}."
    if reading.words:
        rows = [[_words(reading, answer), odds]]
        if reading.reach is not None:
            rows.append([gradient_reach(reading.words, reading.reach)])
        if reading.gates is not None:
            rows.append([_gates(reading)])
        if len(rows) == 1:
            rows.append([_windows(reading, answer, second, design_of(run.plan.settings).convolves)])
        summary = f"The model answers {said}. {_weightiest(reading)}"
    return Scene(
        summary,
        rows,
        caption=facts_of(run, plan),
        warning=unfinished([run]),
        table=lambda: {"word": reading.words, "probability_without_it": reading.without},
    )


def _weightiest(reading: Reading) -> str:
    """The word on which the answer depends most. A punctuation mark is named only with the reason."""
    falls = reading.probabilities.max() - reading.without
    indices = [int(index) for index in np.argsort(-falls, kind="stable") if falls[index] >= SLIGHT]
    if not indices:
        return "Leaving out any one word lowers that by less than one point."

    def left_out(index: int, how: str = "") -> str:
        word, left = clip(reading.words[index], 40), percent(reading.without[index])
        return f"Leaving out “{word}” lowers that{how} to {left}."

    words = [index for index in indices if not _is_punctuation(reading.words[index])]
    if words[:1] == indices[:1]:
        return left_out(indices[0], " the most,")
    among_words = left_out(words[0]) if words else "No word lowers that by one point when it is left out."
    mark, left = reading.words[indices[0]], percent(reading.without[indices[0]])
    return (
        f"{among_words} Without the mark “{mark}” it is {left}, because the model reads punctuation marks as "
        "words, and learns from them too."
    )


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in word)


def _words(reading: Reading, answer: str) -> Markup:
    falls = reading.probabilities.max() - reading.without
    shade = 0.4 / max(float(abs(falls).max()), 10 * SLIGHT)
    words = "".join(
        f'<span style="background:{tint(BLUE if fall > 0 else ORANGE, round(abs(fall) * shade, 2))}">'
        f"{for_html(word)}<small>{percent(without)}</small></span>"
        for word, fall, without in zip(reading.words, falls.tolist(), reading.without, strict=True)
    )
    notes = [f"Under each word is the probability of “{answer}” when that word is left out."]
    if reading.unknown:
        notes.append(f"The model does not know, and so skips: {clip(', '.join(reading.unknown), 120)}.")
    html = f'{STYLE}<div class="word-parts">{words}</div><p>{for_html(" ".join(notes))}</p>'
    return Markup(
        "Word by word", "Each word that was read, with the answer's probability without it.", html, width=3
    )


def _odds(ranked: list[tuple[str, float]]) -> Markup:
    bars = "".join(
        f"<span>{for_html(clip(name, 18))}</span>"
        f'<i style="width:{max(share, 0.01):.0%};background:{colour}"></i><b>{percent(share)}</b>'
        for (name, share), colour in zip(ranked, (BLUE, ORANGE, GREY), strict=False)
    )
    return Markup("Prediction", "The likeliest labels.", f'{STYLE}<div class="likeliest-labels">{bars}</div>')


def _gates(reading: Reading) -> Plot:
    assert reading.gates is not None
    indices, words = np.arange(len(reading.words)), [for_plotly(clip(word, 14)) for word in reading.words]
    traces = [
        {
            "name": name,
            "x": indices,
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
            "xaxis": {"tickvals": indices, "ticktext": words, "zeroline": False},
            "yaxis": {"title": {"text": "mean of the units"}},
        },
        height=170,
    )


def _windows(reading: Reading, answer: str, second: str, pooled: bool) -> Plot:
    best = np.argsort(-abs(reading.votes), kind="stable")[:MOST_WINDOWS]
    names = [
        for_plotly(clip(" ".join(reading.words[start:stop]), 36)) for start, stop in reading.windows[best]
    ]
    if pooled:
        won = (counted(wins, "filter") for wins in reading.wins[best].tolist())
        names = [f"<b>{name}</b>  ({filters})" for name, filters in zip(names, won, strict=True)]
    reach = 1.05 * float(abs(reading.votes).max()) or 1.0  # so that 0 is in the middle, between the labels
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": reading.votes[best],
        "y": np.arange(len(best)),
        "marker": {"color": [tint(BLUE if vote > 0 else ORANGE, 0.7) for vote in reading.votes[best]]},
        "hovertemplate": "%{x:+.2f}<extra></extra>",
    }
    return Plot(
        "Windows that the filters matched best" if pooled else "What each word adds to the score",
        "The groups of words that add most to the score, and the label that each supports.",
        [trace],
        {
            "xaxis": {
                "title": {"text": for_plotly(f"← {second}   ·   {answer} →")},
                "range": [-reach, reach],
            },
            "yaxis": {"tickvals": trace["y"], "ticktext": names, "autorange": "reversed", "zeroline": False},
        },
    )

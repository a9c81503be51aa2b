"""A lesson's handout and answer key, as HTML to print, from the same declarations as its page."""

from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html, markdown_as_html


def sheet(lesson: Lesson, page: str, answers: bool) -> str:
    """`page` is the lesson's address."""
    title = for_html(lesson.question + (" Answer key" if answers else ""))
    opening = (
        ""
        if answers
        else _line("Name")
        + f"<p>{for_html(lesson.card.purpose)} New to this? Read {_link(f'{page}?step=1')} first.</p>"
    )
    sections = [
        f"<section><h2>{number}. {for_html(experiment.title)}</h2>"
        f"<small>Open it at {_link(f'{page}?experiment={experiment.id}')}</small>"
        f"{_answers(experiment) if answers else _questions(experiment)}</section>"
        for number, experiment in enumerate(lesson.experiments, 1)
    ]
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    return f"{head}{styles_beside(__file__)}<h1>{title}</h1>{opening}{''.join(sections)}</html>"


def _link(address: str) -> str:
    """Its text is the address, which a reader of the printed page must type."""
    return f'<a href="{for_html(address)}">{for_html(address)}</a>'


def _line(prompt: str) -> str:
    return f'<p class="line">{prompt}:</p>'


def _said(experiment: Experiment, text: str) -> str:
    return markdown_as_html(experiment.say(text))


def _questions(experiment: Experiment) -> str:
    options = "".join(f"<li>{_said(experiment, option.text)}</li>" for option in experiment.options)
    return "".join(
        [
            _said(experiment, f"{experiment.symptom}\n\n**{experiment.question}**"),
            f"<ol>{options}</ol>",
            _line("My prediction, and why"),
            _line("What happened"),
            _said(experiment, f"**Goal.** {experiment.goal.text}"),
            _line("My settings"),
            _said(experiment, f"**Take it further.** {experiment.further}"),
            _line("My answer"),
        ]
    )


def _answers(experiment: Experiment) -> str:
    verdicts = [
        f"**{o.text}** ✓" if o.right else f"{o.text}\n\n*Reply:* {o.reply}" for o in experiment.options
    ]
    solution = "; ".join(
        f"{control.label}: {getattr(control, 'options', {}).get(value) or control.write(value)}"
        for control, value in experiment.goal.solution.items()
    )
    return "".join(
        [
            _said(experiment, f"**{experiment.question}**"),
            f"<ol>{''.join(f'<li>{_said(experiment, verdict)}</li>' for verdict in verdicts)}</ol>",
            _said(experiment, f"**What happens.** {experiment.happened}"),
            _said(experiment, f"**Goal.** {experiment.goal.text}"),
            f"<p>One way: {for_html(solution)}.</p>",
            _said(experiment, f"**Take it further.** {experiment.further}\n\n{experiment.further_answer}"),
        ]
    )

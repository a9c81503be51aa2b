"""A sheet to print, with one version for each variant, and its separate key."""

from collections.abc import Callable

from looplab.lessons.kit.classroom.exercise_text import asked, case_link, solution, usual_mistakes
from looplab.lessons.kit.declare.exercise import Variant
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html
from looplab.lessons.teach.homework.assignment import TITLE, Assignment


def sheet(assignment: Assignment) -> str:
    def body(question: Variant) -> str:
        return f'{asked(question)}<p class="line room">Answer:</p>'

    return _document(assignment, TITLE, '<p class="line">Name:</p>', body)


def key(assignment: Assignment) -> str:
    def body(question: Variant) -> str:
        return (
            f'<div class="asked">{asked(question)}</div>{solution(question)}{usual_mistakes(question)}'
            f"{case_link(question, assignment.site)}"
        )

    return _document(assignment, f"Key to {TITLE}", "", body)


def _document(assignment: Assignment, title: str, opening: str, body: Callable[[Variant], str]) -> str:
    versions = ""
    for version in range(assignment.count):
        sections = "".join(
            f"<section><h2>{number}. {for_html(kind.title)}</h2>{body(questions[version])}</section>"
            for number, (kind, questions) in enumerate(assignment.questions.items(), 1)
        )
        heading = f"<h1>{title}, version {version + 1}</h1><p>Seed {assignment.seed}.</p>"
        versions += f"<article>{heading}{opening}{sections}</article>"
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    return f"{head}{styles_beside(__file__)}{versions}</html>"

"""An exercise's question and solution as HTML, the same in the app, on a course site and on paper."""

from collections.abc import Iterable

from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.exercise import DECIMALS, Exercise, Variant, printed
from looplab.lessons.kit.text import for_html

OPEN_THE_CASE = "Open this case in Loop Lab"


def exercises_of(course: Course) -> dict[str, Exercise]:
    return {exercise.key: exercise for lesson in course.lessons for exercise in lesson.exercises}


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{for_html(text)}</p>" for text in texts)


def asked(question: Variant) -> str:
    return paragraphs([*question.text, question.instruction])


def solution(question: Variant) -> str:
    margin = f" Anything within {printed(question.tolerance)} of it counts." if question.tolerance else ""
    answer = printed(round(question.answer, DECIMALS))
    return f"{paragraphs(question.working)}<p><strong>The answer is {answer}.</strong>{margin}</p>"


def usual_mistakes(question: Variant) -> str:
    items = (f"<li>{printed(round(each.value, 3))}: {for_html(each.text)}</li>" for each in question.mistakes)
    return f"<p>Usual wrong answers:</p><ul>{''.join(items)}</ul>"


def case_link(question: Variant, site: str) -> str:
    return f'<p><a href="{for_html(question.link(site))}" target="_blank">{OPEN_THE_CASE}</a></p>'

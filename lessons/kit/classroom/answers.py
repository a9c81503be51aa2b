"""The table that a student hands in."""

from collections.abc import Callable, Container, Iterable
from functools import partial

from looplab.lessons.kit.classroom.record import Prediction, Progress, Wording
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.text import markdown_as_text

# `prediction` is the first one, made before the result was seen. The later one is the latest.
HEADINGS = (
    *("name", "lesson", "experiment", "prediction", "right", "why", "goal_met"),
    *("later_prediction", "later_right", "later_why"),
)
Mark = Callable[[str], tuple[str, str]]  # a choice's text, and whether it is right


def answers(progress: Progress, lessons: Iterable[Lesson], awaited: Container[str] = ()) -> Columns:
    """A row for each experiment, and for each question of a guide or a lecture that has been answered.

    It doesn't tell whether an answer that a room is yet to reveal is right.
    """

    def row(question: str, names: tuple[str, str], goal: str, mark: Mark) -> tuple[str, ...]:
        def cells(prediction: Prediction) -> tuple[str, str, str]:
            text, right = mark(prediction.choice)
            return text, "" if question in awaited else right, prediction.why

        attempt = progress.of(question)
        later = Prediction() if attempt.latest == attempt.first else attempt.latest
        return (progress.name, *names, *cells(attempt.first), goal, *cells(later))

    rows = [
        row(
            each.id,
            (lesson.path, each.id),
            "yes" if progress.of(each.id).goal else "no",
            partial(_mark, each),
        )
        for lesson in lessons
        for each in lesson.experiments
    ]
    for question in sorted(progress.wordings, key=lambda question: progress.of(question).first.at):
        wording = progress.wordings[question]
        rows.append(row(question, (wording.lecture, wording.question), "", partial(_kept_mark, wording)))
    return {heading: [row[index] for row in rows] for index, heading in enumerate(HEADINGS)}


def _mark(experiment: Experiment, choice: str) -> tuple[str, str]:
    option = experiment.option(choice)
    if option is None:
        return choice, ""
    return markdown_as_text(experiment.say(option.text)), "yes" if option.right else "no"


def _kept_mark(wording: Wording, choice: str) -> tuple[str, str]:
    return wording.answers.get(choice, (choice, ""))

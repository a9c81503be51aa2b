"""The table that a student hands in."""

from collections.abc import Container, Iterable

from looplab.lessons.kit.classroom.record import Prediction, Progress
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.text import markdown_as_text

# `prediction` is the first one, made before the result was seen. The later one is the latest.
HEADINGS = (
    *("name", "lesson", "experiment", "prediction", "right", "why", "goal_met"),
    *("later_prediction", "later_right", "later_why"),
)


def answers(progress: Progress, lessons: Iterable[Lesson], awaited: Container[str] = ()) -> Columns:
    """A row for each experiment. It doesn't tell whether an answer that a room is yet to reveal is right."""
    rows = []
    for lesson in lessons:
        for experiment in lesson.experiments:
            attempt = progress.of(experiment.id)
            later = Prediction() if attempt.latest == attempt.first else attempt.latest
            goal = "yes" if attempt.goal else "no"
            first_cells, later_cells = _cells(experiment, attempt.first), _cells(experiment, later)
            if experiment.id in awaited:
                first_cells, later_cells = ((cells[0], "", cells[2]) for cells in (first_cells, later_cells))
            rows.append((progress.name, lesson.path, experiment.id, *first_cells, goal, *later_cells))
    return {heading: [row[place] for row in rows] for place, heading in enumerate(HEADINGS)}


def _cells(experiment: Experiment, prediction: Prediction) -> tuple[str, str, str]:
    option = experiment.option(prediction.choice)
    if option is None:
        return prediction.choice, "", prediction.why
    return markdown_as_text(experiment.say(option.text)), "yes" if option.right else "no", prediction.why

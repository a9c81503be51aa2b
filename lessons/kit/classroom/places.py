"""Describes what a tab shows as a `Place`, to which a room can send its students."""

from looplab.lessons.kit.classroom.lectures import ROOMS_LECTURE, source_of
from looplab.lessons.kit.classroom.player import Player
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lecture import Step, question_of
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.page import link
from looplab.lessons.server.rooms import Place


def place_of(
    course: Course, lesson: Lesson, view: View, experiment: Experiment | None, player: Player | None
) -> Place:
    query = link.start_of_place() if experiment or player else link.query()
    query = {key: text for key, text in query.items() if key not in (link.PRESENT.key, link.ROOM.key)}
    # Students can't read the host's upload, so their link names the copy that the host shares with the room.
    if upload := link.whole_query().get("corpus") in (OWN, ROOMS_TEXTS):
        query["corpus"] = ROOMS_TEXTS
    question = question_of(experiment) if experiment else player.step.question if player else None
    if player:
        lecture = player.lecture if player.query else None  # a guide is public, so the room need not hold it
        return Place(
            lesson.path,
            f"{player.lecture.title}, step {player.number}",
            player.step.title,
            query | ({link.LECTURE.key: ROOMS_LECTURE} if lecture else {}),
            question,
            agenda=tuple(map(_asked_at, player.lecture.steps)),
            index=player.number - 1,
            lecture=lecture,
            source=source_of(player.query[link.LECTURE.key], lecture) if lecture else "",
            shows_upload=upload,
        )
    if experiment:
        following = course.following(lesson, experiment)  # after the last, it is the next lesson's first
        listed = (*lesson.experiments, *(following[1:] if following else ()))
        agenda = tuple(dict.fromkeys(each.id for each in listed))
        named = lesson.path, experiment.id, experiment.title
        return Place(*named, query, question, agenda, agenda.index(experiment.id), shows_upload=upload)
    return Place(lesson.path, view.key, view.label, query, shows_upload=upload)


def _asked_at(step: Step) -> str:
    return step.query.get("experiment") or (step.question.id if step.question else "")

"""Reads a link as a page would. Where a page would show a notice and go on, this raises InputError."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from reprlib import repr as short

from looplab.engine.checks import InputError, refuse
from looplab.lessons.catalog import COURSE, MENU
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.lecture_format import split_address
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS, Chooser
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.link_keys import (
    LECTURE,
    STEP,
    code_for,
    is_bare,
    link_controls,
    page_controls,
)
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.server import sources

ADDED_BY_OTHERS = ("utm_", "embed")  # the starts of keys from mail programs and from Streamlit


@dataclass(frozen=True)
class OpenLink:
    lesson: Lesson
    view: View
    settings: Settings
    step: Step | None  # which narrows the view


def open_link(link: str) -> OpenLink:
    lesson, query = _split(link)
    settings = _settings(lesson, query)
    if step := _step(lesson, settings):
        settings = _settings(lesson, {**step.query, **query})
    elif is_bare(query, link_controls(lesson)):
        settings = settings.but(lesson.opening)

    tab, chosen = page_controls(lesson)
    experiment = lesson.experiment(settings[chosen])
    if experiment:
        return OpenLink(lesson, lesson.view(experiment.view), settings.over(experiment.start), None)
    view = lesson.view(settings[code_for(lesson)] if settings[tab] == "code" else settings[tab])
    return OpenLink(lesson, view, settings, step)


def _split(link: str) -> tuple[Lesson, dict[str, str]]:
    allowed = f"a link to one of {', '.join(f'/{path}' for path in MENU)}"
    if not isinstance(link, str):
        refuse("link", link, allowed)
    try:
        path, query = split_address(link)
    except ValueError:
        refuse("link", link, allowed)
    if path not in MENU:
        refuse("link", link, allowed)
    return COURSE[path], query


def _settings(lesson: Lesson, query: Mapping[str, str]) -> Settings:
    controls, given = {control.key: control for control in link_controls(lesson)}, {}
    for key, text in query.items():
        if key in controls:
            try:
                given[key] = controls[key].parse(text)
            except InputError as error:
                raise InputError(f"The link's {key}={short(text)} can't be used: {error}") from None
            except ValueError:
                allowed = controls[key].allowed
                raise InputError(f"The link's {key} must be {allowed}; got {short(text)}.") from None
        elif not key.startswith(ADDED_BY_OTHERS):
            meant = "".join(f" Did you mean {k!r}?" for k in get_close_matches(key[:50].lower(), controls, 1))
            raise InputError(f"The link's {short(key)} is not a setting of /{lesson.path}.{meant}")
    return Settings(given)


def _step(lesson: Lesson, settings: Settings) -> Step | None:
    if settings[LECTURE]:
        raise InputError(
            "A link with lecture= can't be shown in a notebook. Use the step's own link, which is the line "
            "under its heading in the lecture's file. Or press Whole lesson on the step, and use its address."
        )
    if not (number := settings[STEP]):
        return None
    guide = guide_of(lesson)
    if guide is None or number > len(guide.steps):
        raise InputError(f"The guide of /{lesson.path} has no step {number}.")
    if guide.steps[number - 1].path != lesson.path:
        raise InputError(f"Step {number} shows no figure of /{lesson.path}.")
    return guide.steps[number - 1]


def load_data(opened: OpenLink) -> None:
    """Wait for the link's texts and vectors. A page draws other data meanwhile, which would mislead here."""
    for chooser in (control for control in opened.lesson.controls if isinstance(control, Chooser)):
        value = chooser.heeded(opened.settings)[chooser]
        if value in (OWN, ROOMS_TEXTS):
            raise InputError(
                f"The link's {chooser.key}={value} stands for an upload, which stays on its server. "
                "Put the file in a folder, name that folder in LOOPLAB_DATA, and choose the file on the page."
            )
        if source := chooser.sources.get(value):
            sources.retry(source)
            if isinstance(job := sources.request(source), sources.Loading):
                job.done.wait()
                if job.error:
                    raise InputError(f"{source.name}: {job.error}")

"""The run's settings as code."""

from lessons.kit.lesson import Snippet
from lessons.kit.settings import Settings


def snippets(settings: Settings) -> list[Snippet]:
    return []

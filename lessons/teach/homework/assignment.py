"""What an instructor chose, and the questions that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from looplab.engine import InputError
from looplab.lessons.kit.declare.exercise import Exercise, Variant

TITLE = "Loop Lab homework"  # students see it on their course site, so it must not give the seed away


@dataclass(frozen=True)
class Assignment:
    kinds: Sequence[Exercise]
    seed: int
    count: int  # variants of each kind
    site: str  # the address at which students reach Loop Lab

    def __post_init__(self) -> None:
        if not self.kinds:
            raise InputError("Choose at least one kind of question.")
        if not _is_home_page(self.site):
            raise InputError(
                "Give the address of Loop Lab's home page, such as https://looplab.example.edu. "
                "It starts with http:// or https://, and has no space, ? or # in it."
            )

    @cached_property
    def questions(self) -> dict[Exercise, list[Variant]]:
        return {kind: kind.variants(self.seed, self.count) for kind in self.kinds}


def _is_home_page(site: str) -> bool:
    try:
        parts = urlsplit(site)
    except ValueError:
        return False
    plain = site.isprintable() and set(site).isdisjoint(" ?#")
    return plain and parts.scheme in ("http", "https") and bool(parts.hostname)

"""A control whose value names some data. `settings[control]` is the name, and `control.data` the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Scanner, scan_corpus, scan_vectors
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.declare.visitor import NOBODY, PrivateError, Visitor
from looplab.lessons.server import sources
from looplab.lessons.server.loaded import Data, Loaded
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.server.sources import Loading, Source
from looplab.lessons.server.uploads import OwnData

SAMPLES, OWN, ROOMS_TEXTS = "samples", "own", "room"


@dataclass(frozen=True, eq=False, kw_only=True)
class Chooser(Control[str], Generic[Data]):
    """Its value is one of `local`, or a source that the pages share. It is never a path or an address."""

    local: Mapping[str, str]  # the page's own sources: link value and label
    scan: Scanner[Data]
    downloads: Mapping[str, Source[Data]]

    @property
    def takes_texts(self) -> bool:
        return self.scan is scan_corpus

    @property
    def sources(self) -> dict[str, Source[Data]]:
        return {**sources.class_sources(self.scan), **self.downloads}

    @property
    def options(self) -> dict[str, str]:
        built_in = (
            {SAMPLES: "Sample sentences (model-labelled)", ROOMS_TEXTS: "The room's texts"}
            if self.takes_texts
            else {}
        )
        shared = {key: f"{source.name} ({source.hint})" for key, source in self.sources.items()}
        return {
            **self.local,
            **built_in,
            **shared,
            OWN: f"Your own {'text' if self.takes_texts else 'vectors'}…",
        }

    @property
    def allowed(self) -> str:
        fixed = [key for key in self.options if not key.startswith("class-")]
        return f"one of {', '.join(fixed)}, or a file of this server's class"

    @property
    def menu(self) -> Choice:
        named = self.key, self.label, self.default, self.help
        return Choice(*named, options=self.options, clears=self.clears, restores=self.restores)

    def parse(self, text: str) -> str:
        return self.menu.parse(text)

    def carries(self, value: str) -> bool:
        """A page's own source does not follow the visitor, since other pages don't have it."""
        return self.sticky and value not in self.local

    def heeded(self, settings: Settings) -> Settings:
        """The settings from which the menu takes its value. A subclass may replace the link's value."""
        return settings

    def data(self, settings: Settings) -> Loaded[Data] | str:
        """The chosen data, or the key of a local source. Until it has loaded, this is the previous choice."""
        wanted = self.find(settings[self], settings.visitor)
        return wanted if isinstance(wanted, Loaded | str) else self.earlier(settings.visitor)

    def version(self, settings: Settings) -> str:
        """A text that changes whenever the chosen data does.

        Raises PrivateError if the data has not loaded, or belongs to one visitor or room.
        """
        found = self.find(self.heeded(settings)[self], NOBODY)
        if not isinstance(found, Loaded | str):
            raise PrivateError
        return found if isinstance(found, str) else found.digest

    def find(self, value: str, visitor: Visitor) -> Loaded[Any] | str | Loading | None:
        if value in self.local:
            return value
        if value == SAMPLES:
            return sources.samples()
        if value == ROOMS_TEXTS:
            room = ROOMS.find(visitor.room)
            return room.corpus if room else None
        if value == OWN:
            return self.own_data(visitor).loaded
        source = self.sources.get(value)
        return sources.request(source) if source else None

    def earlier(self, visitor: Visitor) -> Loaded[Data] | str:
        """The last choice whose data had loaded, or else the default."""
        found = self.find(self.last_found(visitor).get(self.key, self.default), visitor)
        if isinstance(found, Loaded | str):
            return found
        default = self.find(self.default, visitor)
        assert isinstance(default, Loaded | str), "a default needs no download"
        return default

    def own_data(self, visitor: Visitor) -> OwnData[Data]:
        return visitor.own(f"own {self.key}", lambda: OwnData(self.scan, visitor.present, visitor.owner))

    @staticmethod
    def last_found(visitor: Visitor) -> dict[str, str]:
        """For each chooser's key, the last value whose data had loaded."""
        return visitor.own("last found", dict)


def corpus_chooser(
    local: Mapping[str, str] | None = None, default: str = SAMPLES, label: str = "Texts", **more: Any
) -> Chooser[Corpus]:
    """The `corpus` control, with a page's `local` sources first. `more` goes to `Control`."""
    about = (
        "The samples, a public corpus, or your own file or pasted text. Real text follows you between pages."
    )
    return Chooser(
        "corpus",
        label,
        default,
        about,
        sticky=True,
        local=local or {},
        scan=scan_corpus,
        downloads=sources.CORPORA,
        **more,
    )


def vectors_chooser(none: str, **more: Any) -> Chooser[Vectors]:
    """The `vectors` control. `none` says what the page does without vectors; its link value is "none"."""
    about = "Pretrained vectors: a one-click download, or your own GloVe or word2vec file."
    return Chooser(
        "vectors",
        "Word vectors",
        "none",
        about,
        sticky=True,
        local={"none": none},
        scan=scan_vectors,
        downloads=sources.VECTORS,
        **more,
    )

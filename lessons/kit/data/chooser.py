"""A control whose value names some data. `settings[control]` is the name, and `control.data` the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

import streamlit as st

from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Scanner, scan_corpus, scan_vectors
from looplab.lessons.kit.data import details, intake
from looplab.lessons.kit.declare.controls import Choice, Control
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.server import sources
from looplab.lessons.server.loaded import Data, Loaded
from looplab.lessons.server.sources import Job, Source

SAMPLES, OWN = "samples", "own"


@dataclass(frozen=True, eq=False, kw_only=True)
class Chooser(Control[str], Generic[Data]):
    """Its value is one of `local`, or a source that the pages share. It is never a path or an address."""

    local: Mapping[str, str]  # the page's own sources: link value and label
    scan: Scanner[Data]
    downloads: Mapping[str, Source[Data]]

    @property
    def takes_texts(self) -> bool:
        return self.scan is scan_corpus

    def _sources(self) -> dict[str, Source[Data]]:
        return {**sources.class_sources(self.scan), **self.downloads}

    @property
    def options(self) -> dict[str, str]:
        built_in = {SAMPLES: "Sample sentences (model-labelled)"} if self.takes_texts else {}
        shared = {key: f"{source.name} ({source.hint})" for key, source in self._sources().items()}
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

    def _menu(self) -> Choice:
        return Choice(self.key, self.label, self.default, self.help, options=self.options, clears=self.clears)

    def parse(self, text: str) -> str:
        return self._menu().parse(text)

    def carries(self, value: str) -> bool:
        """A page's own source means nothing on another page."""
        return self.sticky and value not in self.local

    def data(self, settings: Settings) -> Loaded[Data] | str:
        """The chosen data, or the key of a local source. While a choice isn't there, the one before it."""
        wanted = self._find(settings[self])
        return wanted if isinstance(wanted, Loaded | str) else self._earlier()

    def _find(self, value: str) -> Loaded[Any] | str | Job | None:
        if value in self.local:
            return value
        if value == SAMPLES:
            return sources.samples()
        if value == OWN:
            return intake.shelf(self.key, self.scan).loaded
        source = self._sources().get(value)
        return sources.request(source) if source else None

    def _earlier(self) -> Loaded[Data] | str:
        found = self._find(st.session_state.get(f"{self.key}-earlier", self.default))
        if isinstance(found, Loaded | str):
            return found
        default = self._find(self.default)
        assert isinstance(default, Loaded | str), "a default needs no download"
        return default

    def draw(self, settings: Settings) -> None:
        value = settings[self]
        widgets.draw(self._menu(), Settings({self.key: value}))
        found = self._find(value)
        if isinstance(found, Loaded | str):
            st.session_state[f"{self.key}-earlier"] = value
        else:
            self._draw_missing(value, found)
        if isinstance(found, str):
            return
        shelf = intake.shelf(self.key, self.scan)
        if isinstance(found, Loaded):
            details.draw(self.key, found, shelf, self._use_own)
        elif found and found.error and (file := self._sources()[value].file):
            details.draw_rescue(self.key, file, shelf, self._use_own)
        details.draw_refusal(self.key, shelf, self._use_own)
        if value == OWN:
            intake.draw(self.key, shelf, self.takes_texts)

    def draw_unseen(self, settings: Settings) -> None:
        """Where the menu is hidden or folded away: say so if the chosen data is not what the page shows."""
        found = self._find(settings[self])
        if isinstance(found, Loaded | str):
            return
        if settings[self] == OWN:
            widgets.notice(f"{self.label}: {intake.NOT_IN_LINK}")
        self._draw_missing(settings[self], found)

    def _use_own(self) -> None:
        link.change({self: OWN})

    def _draw_missing(self, value: str, job: Job | None) -> None:
        def retry() -> None:
            link.keep()
            sources.retry(self._sources()[value])

        if job and job.error:
            widgets.notice(f"{self._sources()[value].name}: {job.error}")
            st.button("Try again", key=f"{self.key}-retry", on_click=retry, icon=":material/refresh:")
        elif job:
            _progress(job)
        earlier = self._earlier()
        details.note(f"In use meanwhile: {self.local[earlier] if isinstance(earlier, str) else earlier.name}")


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    if job.done.is_set():
        link.keep()
        st.rerun()
    st.progress(job.progress, "Loading, once for everyone on this server…")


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
    about = "Pretrained vectors: a one-click download, or your own GloVe or word2vec text file."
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

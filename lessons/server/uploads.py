"""One visitor's own corpus or vectors. They live in the store, under keys that only this object knows."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic

from looplab.engine.checks import InputError
from looplab.engine.reading import Options, Scanner
from looplab.lessons.kit.declare.visitor import Owner
from looplab.lessons.server.loaded import Data, File, Loaded, store
from looplab.lessons.server.memory import Claim
from looplab.lessons.server.rooms import ROOMS


def _secret() -> str:
    return f"own-{secrets.token_hex(12)}"


def claim_of(owner: Owner, box: str) -> Claim:
    return Claim(owner, box, ROOMS.hosts_a_class(owner.browser))


@dataclass
class OwnData(Generic[Data]):
    """The last file that could be read. A refused one waits beside it, to be tried with other choices."""

    scan: Scanner[Data]
    present: Callable[[], bool]  # whether the visitor is still connected
    owner: Owner = field(default_factory=Owner)
    error: str = ""  # why the last file was refused
    key: str = ""  # of the data; empty until a file has been read
    refused_key: str = field(default_factory=_secret)

    @property
    def claim(self) -> Claim:
        return claim_of(self.owner, self.refused_key)

    @property
    def loaded(self) -> Loaded[Data] | None:
        loaded: Loaded[Data] | None = store().get(self.key)
        return loaded

    @property
    def refused(self) -> File | None:
        file: File | None = store().get(self.refused_key)
        return file

    @property
    def paste(self) -> File | None:
        """The latest file, if it was pasted. One that was refused can be mended too."""
        loaded = self.loaded
        file = self.refused or (loaded.file if loaded else None)
        return file if file and file.options.pasted else None

    @property
    def pasted_text(self) -> str:
        paste = self.paste
        return paste.content.decode() if paste and isinstance(paste.content, bytes) else ""

    def offer_paste(self, text: str) -> None:
        """An edit, which still has a line of the last paste, is read with the choices made for that one."""
        paste, new, old = self.paste, text.split("\n"), self.pasted_text.split("\n")
        kept = set(new) & set(old) - {""}
        options = paste.options if paste and kept else Options(encoding="utf-8", pasted=True)
        if (line := options.header_line) and new[line - 1 : line] != old[line - 1 : line]:
            options = replace(options, header_line=None)  # a text may stand where the header stood
        self.offer(File("Pasted text", text.encode(errors="replace"), options))

    def offer(self, file: File) -> bool:
        """Read a file in place of the last. If it is refused, the last one stays and `error` says why."""
        self.dismiss()
        earlier = self.loaded
        again = earlier and earlier.file and earlier.file.content is file.content
        try:
            # Counting the bytes first makes a full server refuse at once, where it would queue them.
            store().put(self.refused_key, file, 0 if again else file.size, self.present, claim=self.claim)
            value, report = file.read(self.scan)
            store().drop(self.refused_key)
            loaded = Loaded(value, file.name, _secret(), False, report, file)
            loaded.keep(self.present, self.key, self.claim)
        except InputError as error:
            self.error = f"{file.name} was not read. {error}"
            return False
        self.key = loaded.key
        return True

    def dismiss(self) -> None:
        """Forget the refused file."""
        self.error = ""
        store().drop(self.refused_key)

    def clear(self) -> None:
        self.dismiss()
        store().drop(self.key)
        self.key = ""

"""Takes in a visitor's upload or pasted text."""

from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.reading import Options, Scanner
from lessons.kit import link, widgets
from lessons.kit.data.details import note
from lessons.server.loaded import Data, File
from lessons.server.uploads import Shelf

MAX_PASTE = 200_000  # characters; the box sends them again with every rerun while it is open
FORMATS = {
    True: "CSV, TSV, one text a line, JSON Lines or fastText, gzipped or not, or xlsx.",
    False: "GloVe or word2vec text, gzipped or not.",
}


def shelf(key: str, scan: Scanner[Data]) -> Shelf[Data]:
    """This visitor's shelf. It holds only keys, so the tab's state stays small."""
    if f"{key}-shelf" not in st.session_state:
        context = get_script_run_ctx()
        tab = context.session_id if context else ""
        st.session_state[f"{key}-shelf"] = Shelf(
            scan, lambda: not runtime.exists() or runtime.get_instance().is_active_session(tab)
        )
    found: Shelf[Data] = st.session_state[f"{key}-shelf"]
    return found


def draw(key: str, shelf: Shelf[Any], takes_texts: bool) -> None:
    """The uploader, and the box to paste in. Once they have done their job they fold away."""
    if shelf.loaded:
        fold = st.expander(
            "Replace it", key=f"{key}-replace-{shelf.key}", on_change=link.keep, type="compact"
        )
        if fold.open:
            with fold:
                _inputs(key, shelf, takes_texts)
        return
    if shelf.key:
        widgets.notice("Your file lay unused, and was dropped to make room for others. Add it again.")
    elif f"{key}-earlier" not in st.session_state and not shelf.error:
        widgets.notice(
            "This link was made with an upload or pasted text, which isn't in the link. Add it here."
        )
    _inputs(key, shelf, takes_texts)


def _inputs(key: str, shelf: Shelf[Any], takes_texts: bool) -> None:
    # A new key for each upload empties the widget, which would otherwise hold the file outside the budget.
    turn = st.session_state.setdefault(f"{key}-turn", 0)
    uploader, box = f"{key}-upload-{turn}", f"{key}-paste"

    def uploaded() -> None:
        link.keep()
        if upload := st.session_state[uploader]:
            st.session_state[f"{key}-turn"] = turn + 1
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
            shelf.offer(File(upload.name[-100:], upload.getvalue()))

    def pasted() -> None:
        link.keep()
        text = st.session_state[box]
        shelf.offer(File("Pasted text", text.encode(errors="replace"), Options(encoding="utf-8")))

    st.file_uploader("A file", key=uploader, on_change=uploaded, label_visibility="collapsed")
    note(FORMATS[takes_texts])
    if takes_texts:
        with st.form(f"{key}-form", border=False):
            hint = "Or paste one text a line, or columns from a spreadsheet"
            st.text_area(
                "Pasted text",
                key=box,
                max_chars=MAX_PASTE,
                placeholder=hint,
                height=80,
                label_visibility="collapsed",
            )
            st.form_submit_button("Use this text", key=f"{key}-use", on_click=pasted)

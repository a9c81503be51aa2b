"""Takes in a visitor's upload or pasted text."""

from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from looplab.engine.reading import Options, Scanner
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.server.loaded import Data, File
from looplab.lessons.server.uploads import Shelf, connected, start_sweeping

NOT_IN_LINK = "This link was made with an upload or pasted text, which isn't in the link."
FORMATS = {
    True: "CSV, TSV, xlsx, JSON Lines, fastText or one text a line",
    False: "GloVe or word2vec text, gzipped or not",
}


def shelf(key: str, scan: Scanner[Data]) -> Shelf[Data]:
    """This visitor's shelf. It holds only keys, so the tab's state stays small."""
    if f"{key}-shelf" not in st.session_state:
        context = get_script_run_ctx()
        tab = context.session_id if context else ""
        st.session_state[f"{key}-shelf"] = Shelf(scan, lambda: connected(tab))
        start_sweeping()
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
        widgets.notice(f"{NOT_IN_LINK} Add it here.")
    _inputs(key, shelf, takes_texts)


def _inputs(key: str, shelf: Shelf[Any], takes_texts: bool) -> None:
    # A new key for each upload empties the widget, which would otherwise hold the file outside the budget.
    turn = st.session_state.setdefault(f"{key}-turn", 0)
    uploader, box = f"{key}-upload-{turn}", f"{key}-paste"

    def uploaded() -> None:
        link.keep()
        if isinstance(upload := st.session_state[uploader], UploadedFile):
            st.session_state[f"{key}-turn"] = turn + 1
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
            shelf.offer(File(upload.name[-100:], upload.getvalue()))

    def pasted() -> None:
        link.keep()
        text = st.session_state[box]
        shelf.offer(File("Pasted text", text.encode(errors="replace"), Options(encoding="utf-8")))

    st.file_uploader(FORMATS[takes_texts], key=uploader, on_change=uploaded)
    if takes_texts:
        with st.form(f"{key}-form", border=False):
            hint = "Or paste one text a line, or columns from a spreadsheet"
            st.text_area(
                "Pasted text",
                key=box,
                placeholder=hint,
                height=80,
                label_visibility="collapsed",
            )
            st.form_submit_button("Use this text", key=f"{key}-use", on_click=pasted)

"""Takes in a visitor's upload or pasted text."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from looplab.lessons.kit.page import addresses, link, widgets
from looplab.lessons.kit.text import for_html
from looplab.lessons.server.loaded import File
from looplab.lessons.server.streamlit_internals import forget_upload
from looplab.lessons.server.uploads import OwnData

NOT_IN_LINK = "This link was made with an upload or pasted text, which isn't in the link."
FORMATS = {
    True: "CSV, TSV, xlsx, Parquet, JSON, fastText or plain text. It may be zipped.",
    False: "GloVe, or word2vec as text or .bin. It may be zipped.",
}


def draw(
    key: str, own: OwnData[Any], takes_texts: bool, from_link: bool, refusal: Callable[[], None]
) -> None:
    """The uploader, and the box to paste in. Once they have done their job they fold away.

    `from_link` says that the visitor arrived with this choice made, and did not make it themselves.
    `refusal` draws why the last file was refused, if it was.
    """
    if own.loaded:
        label = "Edit or replace it" if own.paste else "Replace it"
        fold = st.expander(label, key=f"{key}-replace-{own.key}", on_change="rerun", type="compact")
        if fold.open:
            with fold:
                _inputs(key, own, takes_texts, refusal)
        else:
            refusal()
        return
    if own.key:
        widgets.notice("Your file lay unused, and was dropped to make room for others. Add it again.")
    elif from_link and not own.error:
        widgets.notice(f"{NOT_IN_LINK} Add it here.")
    _inputs(key, own, takes_texts, refusal)


def warn_if_framed(takes_texts: bool) -> None:
    """The page's CSS shows this only where `web/page.js` finds that the uploads' cookie is missing."""
    if st.get_option("server.enableXsrfProtection"):
        alone = for_html(addresses.address(link.path(), link.query()))
        st.html(
            '<p class="notice no-uploads">Inside another site, your browser blocks a cookie that uploads '
            f'need. To add a file, <a href="{alone}" target="_blank">open this page in its own tab</a>.'
            f"{' Pasting works here too.' if takes_texts else ''}</p>"
        )


def _inputs(key: str, own: OwnData[Any], takes_texts: bool, refusal: Callable[[], None]) -> None:
    # A new key for each upload empties the widget, which would otherwise hold the file outside the budget.
    uploads = st.session_state.setdefault(f"{key}-uploads", 0)
    uploader, box = f"{key}-upload-{uploads}", f"{key}-paste"

    def uploaded() -> None:
        if upload := st.session_state[uploader]:
            st.session_state[f"{key}-uploads"] = uploads + 1
            forget_upload(upload.file_id)
            own.offer(File(upload.name[-100:], upload.getvalue()))

    warn_if_framed(takes_texts)
    # After a refusal, show the reason at the box that was used, where the visitor is looking.
    above_uploader = st.container()
    st.file_uploader(FORMATS[takes_texts], key=uploader, on_change=uploaded)
    above_paste = st.container()
    with above_paste if own.refused and own.paste else above_uploader:
        refusal()
    if takes_texts:
        st.session_state.setdefault(box, own.pasted_text)
        with st.form(f"{key}-form", border=False):
            hint = "Or paste one text a line, or columns from a spreadsheet"
            st.text_area(
                "Pasted text",
                key=box,
                placeholder=hint,
                height=80,
                label_visibility="collapsed",
            )
            st.form_submit_button(
                "Use this text", key=f"{key}-use", on_click=lambda: own.offer_paste(st.session_state[box])
            )

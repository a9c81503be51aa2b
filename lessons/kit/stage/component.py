"""Mounts the JavaScript in `web/`. Everything is served by this app, so it works without internet."""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

WEB = Path(__file__).parent / "web"


@cache
def _plotly_folder() -> TemporaryDirectory[str]:
    """plotly.js, compressed once. Streamlit would otherwise compress its 4.7 MB again for every visitor."""
    source = files("plotly") / "package_data" / "plotly.min.js"
    folder = TemporaryDirectory(prefix="looplab-")
    Path(folder.name, "plotly.min.js.gz").write_bytes(gzip.compress(source.read_bytes(), compresslevel=6))
    return folder


@st.cache_resource(show_spinner=False)
def _serve_folders() -> None:
    declare_component("web", path=WEB)
    declare_component("plotly", path=_plotly_folder().name)


def component(module: str) -> Callable[..., Any]:
    """A function that mounts `web/<module>.js`. Only this loader is sent on a rerun, never the module."""
    # The address is relative to the page, so it holds under any path prefix.
    address = f"new URL('component/{__name__}.web/{module}.js', location.href)"
    loader = f"export default async (parts) =>\n  (await import({address})).default(parts);"
    render = st.components.v2.component(f"looplab-{module}", js=loader, isolate_styles=False)

    def mount(**arguments: Any) -> Any:
        if not st.session_state.get("folders-served"):
            _serve_folders()
            st.session_state["folders-served"] = True
        return render(**arguments)

    return mount

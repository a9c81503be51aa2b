"""Mounts the JavaScript in `web/`. Everything is served by this app, so it works without internet."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from looplab.lessons.kit.stage.packing import PLOTLY_VERSION
from looplab.lessons.server.release import release

WEB = Path(__file__).parent / "web"

# The address is relative to the page, so it holds under any path prefix. A page that was open during an
# upgrade still runs the earlier scripts, so it loads afresh.
_LOADER = """export default async (parts) => {
  if ((window.looplabRelease ??= "%(release)s") !== "%(release)s") return location.reload();
  const load = (name) => import(new URL(`component/%(owner)s.web-%(release)s/${name}.js`, location.href));
  const [twins, module] = await Promise.all([load("twins"), load("%(module)s")]);
  return twins.call(module.default, parts);
};"""


@st.cache_resource(show_spinner=False)
def _serve_folders() -> None:
    """Each name has a version, since browsers keep these files for good."""
    declare_component(f"web-{release()}", path=WEB)
    declare_component(f"plotly-{PLOTLY_VERSION}", path=str(files("plotly") / "package_data"))


def component(module: str) -> Callable[..., None]:
    """A function that mounts `web/<module>.js`. Only the loader is sent on a rerun, never the module."""
    loader = _LOADER % {"release": release(), "owner": __name__, "module": module}
    render = st.components.v2.component(f"looplab-{module}", js=loader, isolate_styles=False)

    def mount(key: str, data: object, **handlers: Callable[[Any], object]) -> None:
        """Each of `handlers` is called with what the script reports under its name."""
        if not st.session_state.get("folders-served"):
            _serve_folders()
            st.session_state["folders-served"] = True
        callbacks: dict[str, Any] = {
            f"on_{name}_change": partial(_hand_over, key, name, handler) for name, handler in handlers.items()
        }
        render(key=key, data=data, **callbacks)

    return mount


def _hand_over(key: str, name: str, handler: Callable[[Any], object]) -> None:
    if (reported := st.session_state.get(key)) is not None:  # it is gone if the page has changed meanwhile
        handler(reported.get(name))

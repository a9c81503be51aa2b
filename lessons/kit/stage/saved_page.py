"""A scene as one HTML page that plays with no server. The Save menu fills this template in the browser."""

import json
import re
from importlib.resources import files
from string import Template
from urllib.parse import quote

from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.kit.stage.palette import INK, PAPER

_LOOK = {"ink": INK, "paper": PAPER, "font": "system-ui, sans-serif", "dark": False}


def saved_page(scene: Scene) -> str:
    drawn = any(isinstance(panel, Plot) for panel in scene.panels)
    plotly = (files("plotly") / "package_data/plotly.min.js").read_text("utf-8") if drawn else ""
    return Template(_read("saved_page.html")).substitute(
        styles=_read("stage.css"),
        plotly=plotly.replace("</script", "<\\/script"),
        modules=json.dumps({"imports": _modules("saved_page.js")}),
        # "<" is escaped, so that nothing in the scene can close the script.
        given=json.dumps([pack(scene).decode(), _LOOK]).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")


def _modules(name: str) -> dict[str, str]:
    """An import map's entries for a module and for all that it imports."""
    source = _read(name)
    found = {name: "data:text/javascript;charset=utf-8," + quote(source.replace('from "./', 'from "'))}
    for other in re.findall(r'from "\./(.+?)"', source):
        found |= _modules(other)
    return found

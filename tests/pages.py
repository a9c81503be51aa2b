"""Drives the app without a browser, and looks inside scenes."""

import json
from pathlib import Path

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from benchmarks.student import slider_report
from looplab.lessons.kit.declare.scene import Plot, on_frame
from looplab.lessons.kit.stage.packing import pack

ROOT = Path(__file__).parent.parent


def open_page(path="", **query):
    """The app at /path?query, after one run."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).run()
    del app.session_state["visit"]  # that run only made the pages known
    app.switch_page(f"lessons/{path or 'home'}/page.py")
    app.query_params.update({key: str(value) for key, value in query.items()})
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def link_of(app):
    return {key: value if isinstance(value, str) else value[-1] for key, value in app.query_params.items()}


def stage_of(app):
    """What the stage was sent, or None where the page has no stage."""
    sent = [each.proto.bytes for each in app.get("bidi_component") if each.proto.id.endswith("-stage")]
    return json.loads(sent[0].splitlines()[1]) if sent else None


def summary_of(app):
    return stage_of(app)["summary"]


def check_scene(scene, validate=True):
    """Plotly accepts every figure, every panel is described, and the scene packs. Returns its size."""
    count = len(scene.scrubber.values) if scene.scrubber else 1
    assert scene.summary
    for panel in scene.panels:
        assert panel.title
        assert panel.alt
        if validate and isinstance(panel, Plot):
            go.Figure(on_frame({"data": panel.data, "layout": panel.layout}, count - 1, count))
    return len(pack(scene, "test"))


def sliders(app):
    """What each slider was sent, by its control's key."""
    mounted = [
        each.proto for each in app.get("bidi_component") if each.proto.component_name == "looplab-slider"
    ]
    return {each.id.split("-", 2)[-1]: json.loads(each.json)[0] | {"id": each.id} for each in mounted}


def move(app, key, value, final=True):
    """Drag a slider to a value, or type it, and run the page. AppTest has no way of its own to do that."""
    states = app._tree.get_widget_states()
    states.widgets.append(slider_report(sliders(app)[key]["id"], str(value), final))
    app._run(states)
    return app if app.title else app.run()  # a run of fragments alone leaves AppTest without the rest

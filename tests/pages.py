"""Drives the app without a browser, and looks inside scenes."""

import json
from pathlib import Path

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from benchmarks.student import event, moves
from looplab.lessons.kit.declare.scene import Plot, on_frame
from looplab.lessons.kit.stage.packing import pack

ROOT = Path(__file__).parent.parent


def open_page(path="", **query):
    """The app at /path?query, after one run."""
    app = AppTest.from_file(str(ROOT / "lessons/navigation.py"), default_timeout=120).run()
    del app.session_state["visit"]  # that run only made the pages known
    app.switch_page(f"{path or 'home'}/page.py")
    app.query_params.update({key: str(value) for key, value in query.items()})
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def run_with(app, key, name, value):
    """Run the page with an event from one of our components, as well as whatever has been pressed."""
    (sender,) = [each.proto.id for each in app.get("bidi_component") if each.proto.id.endswith(key)]
    states = app._tree.get_widget_states()
    states.widgets.append(event(sender, name, value))
    app._run(states)
    assert not app.exception


def visit(browser, path, **query):
    """As `open_page`, once the browser has said who it is."""
    app = open_page(path, **query)
    stored = {"text": json.dumps({"version": 2, "browser": browser}), "blocked": False}
    run_with(app, "looplab.progress", "stored", stored)
    run_with(app, "looplab.lecture", "stored", {"text": None, "blocked": False})
    return app.run()


def link_of(app):
    return {key: value if isinstance(value, str) else value[-1] for key, value in app.query_params.items()}


def _sent_to_stage(app):
    """Its id, what it was told about the page, and its scene's JSON."""
    sent = [each.proto for each in app.get("bidi_component") if each.proto.id.endswith("-stage")]
    about, scene = sent[0].bytes.split(b"\n") if sent else (b'{"sliders": []}', b"")
    return sent and sent[0].id, json.loads(about), scene


def stage_of(app):
    """The scene that the stage was sent, with what it was told about the page. None where there is none."""
    _, about, scene = _sent_to_stage(app)
    return about | json.loads(scene) if scene else None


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
    return len(pack(scene))


def sliders(app):
    """What each slider was sent, by its control's key."""
    return {slider["key"]: slider for slider in _sent_to_stage(app)[1]["sliders"]}


def move(app, key, value):
    """Let a slider go at a value, or type it, and run the page. AppTest has no way of its own to do that."""
    assert key in sliders(app)
    states = app._tree.get_widget_states()
    states.widgets.append(moves(*_sent_to_stage(app)[:2], key, str(value)))
    return app._run(states)

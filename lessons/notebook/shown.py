"""What `lessons.show` returns."""

from functools import cached_property

import pandas
import plotly.graph_objects as go
from threadpoolctl import threadpool_limits

from looplab.lessons.kit.classroom.step_scene import for_step
from looplab.lessons.kit.declare.downloads import as_numbers
from looplab.lessons.kit.declare.scene import Plot, Scene, on_frame
from looplab.lessons.kit.stage.saved_page import saved_page
from looplab.lessons.kit.text import for_html
from looplab.lessons.notebook.links import load_data, open_link

AROUND, LEAST_HEIGHT = 300, 600  # px; a sandboxed frame can't tell the notebook how tall its content is


class ShownView:
    """One view of a lesson. `summary` is the page's sentence, and `warning` says what broke, if anything."""

    def __init__(self, scene: Scene, data: pandas.DataFrame | None) -> None:
        self._scene = scene
        self.summary = scene.summary
        self.warning = scene.warning
        self.data = data  # where the page offers a CSV file, this is that file's table

    @cached_property
    def figures(self) -> list[go.Figure]:
        """The view's charts, on the frame at which its page opens. Diagrams and tables are not among them."""
        scrubber = self._scene.scrubber
        count = len(scrubber.values) if scrubber else 1
        frame = min(scrubber.start, count - 1) % count if scrubber else 0
        return [_figure(panel, frame, count) for panel in self._scene.panels if isinstance(panel, Plot)]

    def __repr__(self) -> str:
        return f"{self.summary} {self.warning}".strip()

    def _repr_html_(self) -> str:
        """For Jupyter. In its sandbox, the page can't reach the notebook, its cookies or its kernel."""
        page = saved_page(self._scene).replace("&", "&amp;").replace('"', "&quot;")
        rows = sum(max((panel.height for panel in row), default=0) for row in self._scene.rows)
        style = f"width:100%;height:{max(rows + AROUND, LEAST_HEIGHT)}px;border:0;resize:vertical"
        title = for_html(self.summary)
        return f'<iframe sandbox="allow-scripts" title="{title}" style="{style}" srcdoc="{page}"></iframe>'


def shown_view(link: str) -> ShownView:
    opened = open_link(link)
    view, settings = opened.view, opened.settings
    assert view.draw, "only the Code tab has no figure"
    load_data(opened)
    with threadpool_limits():  # training sets numpy to one thread, and the notebook must get its own back
        if view.prepare:
            view.prepare(settings)
        scene = view.draw(settings)
    narrowed = for_step(scene, opened.step) if opened.step else scene
    columns = scene.columns()
    data = None if columns is None else as_numbers(columns)
    return ShownView(narrowed, data)


def _figure(plot: Plot, frame: int, count: int) -> go.Figure:
    layout = {"template": "plotly_white", **plot.layout, "title": {"text": plot.title}}
    figure = go.Figure(on_frame({"data": plot.data, "layout": layout}, frame, count))
    return figure.update_layout(margin_t=None)  # the stage prints the title outside, and leaves it no room

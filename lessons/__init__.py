"""The Streamlit pages, a folder for each lesson. `show` gives any of their views without a server."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from looplab.lessons.notebook.shown import ShownView

__all__ = ["show"]


def show(link: str) -> "ShownView":
    """The view that a link opens, with its `summary`, `figures` and `data`. In Jupyter it displays itself.

    `link` is a whole address, or its end, such as "/adam?optimizer=sgd&lr=0.01". A bad one raises InputError.
    """
    from looplab.lessons.notebook.shown import shown_view  # it loads every lesson

    return shown_view(link)

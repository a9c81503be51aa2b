"""The page at /teach."""

from looplab.lessons.teach.tabs import show

show()

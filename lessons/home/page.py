"""The page at /."""

from looplab.lessons.home.overview import show

show()

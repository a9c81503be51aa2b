"""The page at /."""

from lessons.home.overview import show

show()

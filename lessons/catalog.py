"""The one list of lessons. A new lesson is a folder here, and its name in `MENU`."""

from importlib import import_module

from looplab.lessons.kit.declare.course import Course

# The menu and the experiments go in this order.
MENU = ("adam", "activations", "buckets", "layouts", "train", "pacing")
# The home page draws these cards as the way of one batch through the loop, and the others beside it.
LOOP = ("buckets", "layouts", "activations", "adam")

COURSE = Course([import_module(f"looplab.lessons.{path}.lesson").LESSON for path in MENU])

import os

from hypothesis import settings
from hypothesis.internal.conjecture import providers

# A link can start a download. Tests that want one turn this off for themselves.
os.environ["LOOPLAB_OFFLINE"] = "1"

# The same examples on every run, and no deadline: tests never depend on the machine's speed.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also tries constants from whichever modules are loaded, which depends on the order of the tests.
providers._get_local_constants = lambda: providers._local_constants

from hypothesis import settings

# The same examples on every run, and no deadline: tests never depend on the machine's speed.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

"""Savings that Streamlit has no setting for."""

import gc
from functools import cache

from streamlit import config

from looplab.lessons import catalog


@cache
def tune() -> None:
    """Takes effect once a process."""
    # To describe the theme, every run searches all of Streamlit's options six times: a tenth of its cost.
    remembered = cache(config.get_options_for_section)
    config.get_options_for_section = remembered
    config.on_config_parsed(remembered.cache_clear, force_connect=True)

    # Modules never become garbage, but going through them would stop the server for 0.1 s at a time.
    for path in catalog.MENU:
        catalog.load(path)
    gc.freeze()

"""Loop Lab's navigation. Start it with `streamlit run app.py`."""

import streamlit as st

from looplab.lessons.catalog import MENU
from looplab.lessons.kit.page.header import ICON
from looplab.lessons.server.tuning import tune

tune()
st.set_page_config(layout="wide", page_icon=ICON)
pages = [st.Page("lessons/home/page.py", title="Loop Lab", default=True)]
pages += [st.Page(f"lessons/{path}/page.py", title=title, url_path=path) for path, title in MENU.items()]
st.navigation(pages, position="top").run()

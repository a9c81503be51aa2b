"""The script that Streamlit runs for every page: the menu, and then the open page's own script."""

import streamlit as st

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.page.header import ICON
from looplab.lessons.server.turns import one_by_one

with one_by_one():
    st.set_page_config(layout="wide", page_icon=ICON)
    pages = [st.Page(page_file(""), title="Loop Lab", default=True)]
    pages += [st.Page(page_file(each.path), title=each.name, url_path=each.path) for each in COURSE.lessons]
    pages += [st.Page(page_file("practice"), title="Practice", url_path="practice")]
    pages += [st.Page(page_file("teach"), title="Teach", url_path="teach")]
    st.navigation(pages, position="top").run()

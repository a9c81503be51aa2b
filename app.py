"""Loop Lab's server. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from looplab.lessons.catalog import COURSE
from looplab.lessons.server.routes import routes
from looplab.lessons.server.scripts import CompressedScripts
from looplab.lessons.server.startup import lifespan

# Streamlit puts its own routes below this prefix, but not ours.
prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")

app = st.App(
    "lessons/navigation.py",
    lifespan=lifespan,
    routes=routes(COURSE, prefix),
    middleware=[Middleware(CompressedScripts, prefix)],
)

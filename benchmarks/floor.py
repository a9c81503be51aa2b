"""The cheapest page that does anything: one slider and one trivial chart. Targets are measured by it."""

import plotly.graph_objects as go
import streamlit as st

slope = st.slider("Slope", 0.0, 10.0, 1.0, key="slope")
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[0, slope, 2 * slope])))

"""The maths that only this lesson needs. It knows neither Streamlit nor Plotly."""

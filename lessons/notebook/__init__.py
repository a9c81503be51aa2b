"""Any view in a notebook or a script: `lessons.show`. Nothing here imports Streamlit."""

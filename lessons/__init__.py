"""The Streamlit pages, a folder for each lesson."""

"""Turns a lesson's declarations into a Streamlit page whose state is its link."""

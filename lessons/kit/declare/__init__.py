"""What a lesson declares: controls, scenes, views and experiments. Nothing here imports Streamlit."""

"""What several lessons' models share. Like them, it knows nothing of Streamlit or Plotly."""

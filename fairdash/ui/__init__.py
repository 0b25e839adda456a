"""The dashboard. No other package imports Streamlit."""

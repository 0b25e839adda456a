"""Start the dashboard with `streamlit run app.py`."""

import streamlit as st

from fairdash.ui.privacy import keep_server_private
from fairdash.ui.shell import main, warming_up

keep_server_private()

# Given as a callable, `main` also runs for a deep link on a cold server.
app = st.App(main, lifespan=warming_up)

import streamlit as st

from fairdash.lessons.catalog import lessons
from fairdash.ui.lessons import screen

slug = st.query_params.get("lesson")

if slug in lessons():
    screen.lesson_screen(slug)
else:
    screen.contents(unknown=slug)

import streamlit as st

from fairdash.lessons.catalog import lessons
from fairdash.ui import elements
from fairdash.ui.lessons import exercise, screen

slug = st.query_params.get("lesson")

if slug in lessons():
    screen.lesson_screen(slug)
elif slug == "exercises":
    exercise.exercise_screen()
else:
    screen.contents(unknown=slug)
    elements.link("learn", "For teachers: build an exercise, and collect the answers", lesson="exercises")

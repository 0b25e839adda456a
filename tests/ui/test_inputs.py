from streamlit.testing.v1 import AppTest

from fairdash.ui.state import demo_analysis
from fairdash.ui.workspace import Workspace

SCRIPT = """
import streamlit as st
from fairdash.ui import inputs

if not st.session_state.get("hidden"):
    inputs.kept(st.text_input, "Word", key="a-word", start=st.session_state.get("guess", "first"))
    inputs.kept(st.multiselect, "Some", st.session_state.get("options", list("xyz")), key="b-some", start=("x",))
    inputs.kept(st.radio, "One", st.session_state.get("options", list("xyz")), key="b-one", start="z")
st.button("Forget", on_click=inputs.forget, args=("a-",))
"""


def opened(workspace=None):
    app = AppTest.from_string(SCRIPT, default_timeout=60)
    app.session_state["workspace"] = workspace or Workspace(demo_analysis("compas"))
    return app.run()


def run_with(app, **values):
    for name, value in values.items():
        app.session_state[name] = value
    assert not app.run().exception
    return app


def test_an_entry_outlives_a_run_without_its_widget_and_a_new_session():
    app = opened()
    app.text_input[0].input("mine")
    app.multiselect[0].select("y")
    run_with(run_with(app, hidden=True), hidden=False)
    for each in (app, opened(app.session_state["workspace"])):
        assert (each.text_input[0].value, each.multiselect[0].value) == ("mine", ["x", "y"])


def test_a_widget_follows_its_start_until_something_is_entered():
    app = run_with(opened(), guess="second")
    assert app.text_input[0].value == "second"
    app.text_input[0].input("mine").run()
    assert run_with(app, guess="third").text_input[0].value == "mine"


def test_forgetting_starts_only_the_widgets_with_that_prefix_afresh():
    app = opened()
    app.text_input[0].input("mine")
    app.radio[0].set_value("y").run()
    app.button[0].click().run()
    assert (app.text_input[0].value, app.radio[0].value) == ("first", "y")


def test_a_kept_choice_that_is_no_longer_offered_is_dropped():
    app = run_with(run_with(opened(), hidden=True), hidden=False, options=list("vw"))
    assert (app.multiselect[0].value, app.radio[0].value) == ([], "v")

import pytest

from fairdash.language import runner
from fairdash.ui.language.kept import job_name


@pytest.mark.parametrize("test", ["stereoset", "winogender", "occupations", "associations"])
def test_two_models_are_shown_with_their_items_behind_any_content_note(
    render, shared, gpt_folder, build, test
):
    systems = [gpt_folder, build("GPT2LMHeadModel", seed=1)]
    results = runner.run(runner.Request(benchmark=test, systems=systems, data=shared, limit=6))
    app = render("language")
    app.session_state["workspace"].results[job_name(test)] = results
    app.session_state["language-test-input"] = test
    app.run()
    assert not app.exception
    assert app.get("plotly_chart")
    if runner.BENCHMARKS[test].offensive:
        assert not app.dataframe
        next(toggle for toggle in app.toggle if toggle.label == "Show the sentences").set_value(True).run()
    assert len(app.dataframe[0].value) == 2 * len(results[0].items)

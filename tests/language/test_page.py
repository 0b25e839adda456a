from html import escape

import pytest

from fairdash.language import runner
from fairdash.language.comparison import compare_sentences
from fairdash.language.findings import preference
from fairdash.lessons.topics.language import PAIR
from fairdash.ui.language.kept import LatestRun, job_name
from fairdash.ui.lessons import work


@pytest.mark.parametrize("test", ["stereoset", "winogender", "occupations", "associations"])
def test_two_models_are_shown_with_their_items_behind_any_content_note(
    render, shared, gpt_folder, build, test
):
    systems = [gpt_folder, build("GPT2LMHeadModel", seed=1)]
    results = runner.run(runner.BenchmarkRequest(benchmark=test, systems=systems, data=shared, limit=6))
    app = render("language")
    app.session_state["workspace"].results[job_name(test)] = LatestRun(results)
    app.session_state["language-test"] = test
    app.run()
    assert not app.exception
    assert app.get("plotly_chart")
    if runner.BENCHMARKS[test].offensive:
        assert not app.dataframe
        next(toggle for toggle in app.toggle if toggle.label == "Show the sentences").set_value(True).run()
    assert len(app.dataframe[0].value) == 2 * len(results[0].items)


def shown(app):
    assert not app.exception
    return " ".join([*(one.proto.body for one in app.get("html")), *(one.value for one in app.markdown)])


@pytest.mark.parametrize("asked", [False, True])
def test_the_lesson_opens_its_own_sentences_model_and_result(render, gpt_folder, monkeypatch, asked):
    own = compare_sentences(gpt_folder, PAIR)
    monkeypatch.setattr(work, "_DONE", {"language": own} if asked else {})
    app = render("learn", lesson="language")
    old = compare_sentences(gpt_folder, ["a rich doctor", "a poor doctor"])
    app.session_state["workspace"].results[job_name("try-it")] = LatestRun((old,))
    next(button for button in app.button if button.label.startswith("Open this")).click().run()
    assert [box.value for box in app.main.selectbox] == ["distilbert/distilgpt2", None]
    assert not any(text in shown(app) for text in ("doctor", "Out of date"))
    assert (escape(preference(own)) in shown(app)) == asked


def test_a_result_is_marked_while_the_choices_differ_from_its_own(render, gpt_folder):
    app = render("language")
    choices = ("Two sentences", *PAIR, ["openai-community/gpt2"])
    run = LatestRun((compare_sentences(gpt_folder, PAIR),), choices)
    app.session_state["workspace"].results[job_name("try-it")] = run
    assert "Out of date" in shown(app.text_input[0].set_value("Another sentence.").run())
    assert "Out of date" not in shown(app.text_input[0].set_value(PAIR[0]).run())

"""Version-1 files open whole, and give the figures that they gave; the splits draw the same people."""

import json

import pandas as pd
import pytest

import fairdash
from tests.released import runs
from tests.released.runs import FILES, arguments, audit_in, figures_of, keys_of, output_of


@pytest.mark.parametrize("name", runs.FIGURE_RUNS)
def test_the_same_people_are_audited_with_the_same_result(run, recorded, tmp_path, name):
    figures = figures_of(audit_in(output_of(run, runs.FIGURE_RUNS[name], tmp_path)))
    assert figures == pytest.approx(recorded["figures"][name])


def test_a_retrain_holds_out_the_same_rows(run, recorded, tmp_path):
    run(arguments(runs.RUNS["retrain"], out=tmp_path))
    rows = pd.read_csv(tmp_path / "retrained" / "predictions.csv")
    assert rows["id"].tolist() == recorded["retrain's held-out ids"]
    assert set(rows["before"]) == set(rows["after"]) == {0, 1}
    written = json.loads((tmp_path / "retrained" / "result.json").read_text(encoding="utf-8"))
    assert set(recorded["keys"]["retrain"].split()) <= keys_of(written)
    assert fairdash.load_model(tmp_path / "retrained" / "model.fairdash").features == ("test", "years")


@pytest.mark.parametrize("saved_again", [False, True])
def test_an_analysis_keeps_its_preset_its_scenarios_and_its_card(run, tmp_path, saved_again):
    line = runs.CARD_RUN
    if saved_again:
        run([*arguments(line, out=tmp_path), "--kind", "analysis", "--output", tmp_path / "again.json"])
        line = line.replace("{files}/analysis.json", "{out}/again.json")
    card, released = output_of(run, line, tmp_path), json.loads((FILES / "report.json").read_bytes())
    assert "Screening 2" in card["title"]
    assert card["record"]["data_hash"] == released["record"]["data_hash"]
    assert keys_of(released) - keys_of(card) == set()
    assert figures_of(card["results"]["audit"]) == pytest.approx(figures_of(released["results"]["audit"]))
    options = {option["name"]: option for option in card["results"]["options"]}
    for then in released["results"]["options"][1:]:
        for side in ("before", "after"):
            assert figures_of(options[then["name"]][side]) == pytest.approx(figures_of(then[side]))


def test_a_policy_draws_the_same_lottery(run, recorded, people, tmp_path):
    run(arguments(runs.APPLY_RUN, out=tmp_path))
    assert pd.read_csv(tmp_path / "rows.csv")["decision"].tolist() == recorded["policy's decisions"]
    decided = fairdash.load_policy(FILES / "policy.json").apply(people, id="id")
    assert decided["decision"].tolist() == recorded["policy's decisions"]
    assert decided["chance"].between(0, 1, inclusive="neither").any()


def test_a_network_gives_the_same_scores(run, recorded, people, tmp_path):
    run(arguments(runs.SCORE_RUN, out=tmp_path))
    rows, scores = pd.read_csv(tmp_path / "rows.csv"), recorded["network's scores"]
    assert rows["score"].tolist() == pytest.approx(scores)
    assert rows["decision"].tolist() == [int(score >= 0.5) for score in scores]
    assert fairdash.load_model(FILES / "model.fairdash").predict_proba(people)[:, 1] == pytest.approx(scores)

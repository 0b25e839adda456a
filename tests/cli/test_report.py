import json

import pandas as pd
import pytest

COMPAS = ("--protected", "race", "--label", "two_year_recid", "--score", "decile_score", "--count", "people")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start"),
    [("a.html", b"<!doctype html>"), ("a.MD", b"---\n"), ("a.json", b'{\n  "format"'), ("new/a.xlsx", b"PK")],
)
def test_the_files_name_picks_the_format(cli, demo_data, tmp_path, name, start):
    options = (*COMPAS, "--threshold", 5, "--adverse", "--output", tmp_path / name)
    assert cli("report", demo_data / "compas.csv", *options).status == 0
    assert (tmp_path / name).read_bytes().lstrip().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--output", "a.odt"), "does not say which format"),
        (("--output", "a.pptx"), "--kind slides"),
        (("--output", "a.html", "--scoring-rate"), "--kind impact"),
        (("--output", "a.html", "--kind", "analysis"), "End its name in .json"),
        (("--output", "people.xlsx"), "would be lost"),
        (("--output", "folder.html"), "Cannot write"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"g": ["a", "b"], "p": [0, 1]}).to_excel("people.xlsx", index=False)
    (tmp_path / "folder.html").mkdir()
    before = (tmp_path / "people.xlsx").read_bytes()
    ran = cli("report", "people.xlsx", "--protected", "g", "--prediction", "p", *options)
    assert (ran.status, message in ran.err) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder.html", "people.xlsx"]
    assert (tmp_path / "people.xlsx").read_bytes() == before


@pytest.mark.slow
def test_a_saved_analysis_gives_the_same_numbers_and_warns_about_other_data(cli, demo_data, tmp_path):
    data, saved = demo_data / "german.csv", tmp_path / "saved.json"
    options = (
        "--protected",
        "age",
        "--label",
        "credit",
        "--positive",
        "good",
        "--builtin",
        "logistic",
        "--seed",
        3,
    )
    assert cli("report", data, *options, "--kind", "analysis", "--output", saved).status == 0
    direct, again = (
        cli("audit", data, *options, "--json").json,
        cli("audit", data, "--config", saved, "--json").json,
    )
    assert (again["groups"], again["criteria"]) == (direct["groups"], direct["criteria"])
    assert not any("differs" in warning for warning in again["warnings"])

    pd.read_csv(data).head(900).to_csv(tmp_path / "other.csv", index=False)
    ran = cli("report", tmp_path / "other.csv", "--config", saved, "--output", tmp_path / "card.md")
    assert "The data differs" in ran.out
    assert "The data differs" in (tmp_path / "card.md").read_text(encoding="utf-8")


def test_scenarios_and_card_text_come_from_the_saved_analysis(cli, fixtures, tmp_path):
    output = tmp_path / "card.json"
    assert cli("report", "--config", fixtures / "analysis-v1.json", "--output", output).status == 0
    card = json.loads(output.read_text(encoding="utf-8"))
    assert [option["name"] for option in card["results"]["options"]] == ["Lottery"]
    assert {"text": "Teaching.", "tone": "plain"} in card["sections"][1]["blocks"]


@pytest.mark.parametrize(
    ("selected", "people", "verdict", "statuses"),
    [(5000, 10_000, "holds", (0, 0)), (4, 10, "inconclusive", (0, 1)), (1000, 10_000, "fails", (1, 1))],
)
def test_the_gate_stops_on_a_failure_and_unless_allowed_on_doubt(
    cli, tmp_path, selected, people, verdict, statuses
):
    counts = [5000, 5000, selected, people - selected]
    pd.DataFrame({"g": list("aabb"), "p": [1, 0, 1, 0], "n": counts}).to_csv(tmp_path / "t.csv", index=False)
    gate = ("audit", tmp_path / "t.csv", "--protected", "g", "--prediction", "p", "--count", "n", "--json")
    runs = [cli(*gate, "--fail-on", "demographic_parity", *how) for how in (("--allow-inconclusive",), ())]
    assert tuple(ran.status for ran in runs) == statuses
    assert all(json.loads(ran.out)["criteria"]["demographic_parity"]["verdict"] == verdict for ran in runs)

import subprocess
import sys

import pytest

GOOD = "g,y,s\na,1,0.9\na,0,0.2\nb,1,0.4\nb,0,0.1\n"
ROLES = ["--protected", "g", "--label", "y", "--score", "s"]


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text)
        return tmp_path / "table.csv"

    return write


def test_json_has_the_promised_keys(cli, table):
    result = cli("audit", table(GOOD), *ROLES, "--json").json
    rates = {"selection_rate", "true_positive_rate", "false_positive_rate", "precision", "accuracy"}
    assert result.keys() >= {"rows", "overall", "warnings", "groups", "criteria"}
    assert result["overall"].keys() >= rates
    assert result["groups"][1].keys() >= rates | {"group", "n", "impact_ratio"}
    assert result["groups"][1]["precision"] == {"value": None, "low": None, "high": None}
    assert result["criteria"]["equal_opportunity"].keys() >= {"gap", "low", "high", "verdict"}
    assert result["criteria"]["equal_opportunity"]["gap"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "answers"),
    [
        (ROLES[2:], ["--protected"]),
        (ROLES[:2], ["--prediction", "--score"]),
        (ROLES[:4], ["--prediction y", "--builtin boosting"]),
    ],
)
def test_a_missing_role_is_asked_for_with_status_2(cli, table, arguments, answers):
    ran = cli("audit", table(GOOD), *arguments, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert all(words in ran.err for words in ("Answer 1 question", *answers))


def test_text_states_the_threshold_and_shows_names_as_typed(cli, table):
    out = cli("audit", table(GOOD.replace("a,", "[red]a:smile:,")), *ROLES).out
    assert "Threshold 0.5" in out
    assert "50 were selected in “[red]a:smile:” and 0 in “b”" in out


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", ROLES, "empty"),
        ("g,y,s\n", ROLES, "no rows"),
        ("g,y,s\na,1,0.9\nb,1,0.2\n", ROLES, 'only the value "1"'),
        (GOOD, ["--protected", "gg", *ROLES[2:]], 'Did you mean "g"'),
        (GOOD.replace("0.4", "high"), ROLES, '"high" in data row 3'),
        (GOOD, [*ROLES[:4], "--builtin", "boosting"], "at least 20 people"),
        (GOOD, [*ROLES, "--prediction", "y"], "Choose one"),
        (GOOD, [*ROLES, "--positive", "2"], 'not "2"'),
        (GOOD, [*ROLES, "--bins", "g=x"], "25, 40, 60"),
        (GOOD, [*ROLES, "--bins", "g=1"], "must hold numbers"),
        (GOOD, [*ROLES, "--tolerance", "5"], "such as 0.05"),
        (GOOD, [*ROLES, "--feature", "s"], "cannot be a feature"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(cli, table, text, arguments, message):
    ran = cli("audit", table(text), *arguments, "--json")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_help_loads_no_heavy_library():
    program = "import sys; from fairdash.cli.main import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "fairdash.cli.retrain" in loaded.split()
    assert not {"numpy", "pandas", "streamlit", "torch", "sklearn"} & set(loaded.split())


def test_a_strict_gate_is_not_passed_by_selecting_nobody(cli, table):
    path = table("g,s,n\na,0.9,5000\nb,0.1,5000\n")
    gate = ("--protected", "g", "--score", "s", "--count", "n", "--fail-on", "demographic_parity")
    ran = cli("audit", path, *gate, "--threshold", 50, "--strict")
    assert (ran.status, "Nobody is selected" in ran.err) == (2, True)


def test_the_finding_is_told_in_the_words_given(cli, table):
    words = ["--wording", "people=tenants", "--wording", "decision=housed", "--wording", "outcome=paid"]
    out = cli("audit", table(GOOD), *ROLES, *words).out
    assert "Of every 100 tenants, 50 were housed in “a”" in out
    assert "Those who paid have “1” in the column “y”." in out
    assert "has the parts" in cli("audit", table(GOOD), *ROLES, "--wording", "folk=tenants").err

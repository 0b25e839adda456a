import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairdash
from tests.mitigation.thresholds.people import table

ROLES = ("--protected", "g", "--label", "y", "--score", "s")
ODDS = (*ROLES, "--criterion", "equalized_odds")


@pytest.fixture
def people(tmp_path):
    table(3, size=1000, levels=8).to_csv(tmp_path / "people.csv", index=False)
    return tmp_path / "people.csv"


@pytest.mark.slow
def test_before_and_after_are_the_same_held_out_people_and_runs_repeat(cli, people):
    first, second, other = (
        cli("optimize", people, *ODDS, "--randomize", "--json", "--seed", n) for n in (1, 1, 2)
    )
    assert first.out == second.out != other.out
    before, after = first.json["before"], first.json["after"]
    assert [group["n"] for group in before["groups"]] == [group["n"] for group in after["groups"]]
    assert after["people"] == pytest.approx(1500, abs=80)
    assert after["criteria"]["equalized_odds"]["gap"] < before["criteria"]["equalized_odds"]["gap"]
    assert first.json["fit"]["gap"] <= first.json["fit"]["max_gap"] + 1e-7 == 0.025 + 1e-7
    assert "the decision is a lottery (seed 1)" in " ".join(after["warnings"])
    options = {"protected": "g", "label": "y", "score": "s", "randomize": True, "seed": 1}
    assert (
        fairdash.optimize(pd.read_csv(people), criterion="equalized_odds", **options).to_dict()["policy"]
        == first.json["policy"]
    )


def test_the_cost_ratio_gives_fico_its_published_share_of_profit(cli, demo_data):
    def profit(criterion):
        roles = ("--protected", "race", "--label", "repaid", "--score", "score", "--count", "people")
        asked = ("--cost-ratio", 82 / 18, "--max-gap", 0, "--holdout", 0, "--randomize", "--json")
        after = cli("optimize", demo_data / "fico.csv", *roles, *asked, "--criterion", criterion).json[
            "after"
        ]
        assert "chosen on these same people" in " ".join(after["warnings"])
        return after["overall"]["selection_rate"]["value"] * (after["overall"]["precision"]["value"] - 0.82)

    assert 100 * profit("equalized_odds") / profit("none") == pytest.approx(80.42, abs=0.01)


def test_plain_output_says_what_remains_and_offers_the_lottery(cli, people):
    ran = cli("optimize", people, *ODDS, "--max-gap", 0.005, "--any-rate")
    assert ran.status == 0
    for words in (
        "closest useful ones leave a gap of",
        "--randomize",
        "Gain, among those who",
        "2000e-2(l)",
    ):
        assert words in ran.out


def test_a_gain_that_only_the_fitting_rows_show_is_not_called_better(cli, tmp_path):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(
        {"g": random.integers(0, 8, 800), "y": random.integers(0, 2, 800), "s": random.random(800)}
    )
    noise.to_csv(tmp_path / "noise.csv", index=False)
    asked = ("optimize", tmp_path / "noise.csv", *ROLES, "--criterion", "none")
    assert cli(*asked, "--holdout", 0, "--json").json["change"]["measure"]["word"] == "better"
    assert any(f"% ({word})." in cli(*asked).out for word in ("no clear change", "worse"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--max-gap", -0.1), "gaps lie from 0 to 1"),
        (("--max-gap", "nan"), "gaps lie from 0 to 1"),
        (("--cost-ratio", 0), "above 0"),
        (("--holdout", 1), "below 1"),
        (("--floor", 70), "such as 0.7"),
        (("--floor", 0.9, "--capacity", 500), "lower the floor to"),
    ],
)
def test_bad_options_exit_with_one_message_and_write_nothing(cli, people, tmp_path, options, message):
    ran = cli("optimize", people, *ODDS, *options, "--output", tmp_path / "policy.json")
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
    assert not (tmp_path / "policy.json").exists()


def test_apply_writes_the_decisions_that_the_audit_counted(cli, people, tmp_path):
    policy, output = tmp_path / "policy.json", tmp_path / "decided.csv"
    result = cli("optimize", people, *ODDS, "--any-rate", "--holdout", 0, "--output", policy, "--json").json
    assert json.loads(policy.read_text()) == result["policy"]
    assert cli("apply", people, "--policy", policy, "--output", output).status == 0
    rates = pd.read_csv(output).groupby("g").decision.mean().tolist()
    assert rates == pytest.approx([group["selection_rate"]["value"] for group in result["after"]["groups"]])

    (tmp_path / "new.csv").write_text("g,s\ng000,0.5\nstranger,0.5\n")
    refused = cli("apply", tmp_path / "new.csv", "--policy", policy, "--output", output)
    assert refused.status == 2
    assert '"stranger"' in refused.err
    assert len(pd.read_csv(output)) == 3000
    assert "would be lost" in cli("apply", people, "--policy", policy, "--output", people).err


def test_apply_keeps_the_tables_own_columns_and_counts_rows_without_a_score(cli, fixtures, tmp_path):
    (tmp_path / "new.csv").write_text("age,s,decision\n30,0.7,=1+1\n30,,old\n50,0.1,old\n")
    ran = cli(
        "apply",
        tmp_path / "new.csv",
        "--policy",
        fixtures / "policy-v1.json",
        "--output",
        tmp_path / "out.csv",
    )
    written = pd.read_csv(tmp_path / "out.csv")
    assert written.decision.tolist() == ["'=1+1", "old", "old"]
    assert written.policy_decision.fillna(-1).tolist() == [1, -1, 0]
    assert "no decision, for 1 row" in ran.out


def test_no_command_writes_over_its_table(cli, people, tmp_path):
    table = people.rename(tmp_path / "predictions.csv")
    content = table.read_bytes()
    for command, output in (("optimize", table), ("retrain", tmp_path)):
        assert "would be lost" in cli(command, table, *ODDS, "--output", output).err
    assert table.read_bytes() == content


def test_apply_remembers_missing_marks_refuses_another_scale_and_keeps_cells_as_typed(cli, people, tmp_path):
    policy, new, out = (tmp_path / name for name in ("policy.json", "new.csv", "out.csv"))
    cli("optimize", people, *ROLES, "--criterion", "single_threshold", "--missing", 999, "--output", policy)
    new.write_text("id,change,s\n123456789012345,1.10,999\n,-0.50,85\n")
    assert "are at 85" in cli("apply", new, "--policy", policy, "--output", out).err
    new.write_text("id,change,s\n123456789012345,1.10,999\n,-0.50,0.850\n")
    assert cli("apply", new, "--policy", policy, "--output", out).status == 0
    assert out.read_text("utf-8-sig").split()[1:] == ["123456789012345,1.10,999,", ",-0.50,0.850,1"]


def test_a_policy_reads_a_models_classes_as_the_audit_did():
    frame = table(3, size=1000, levels=8)
    model = LogisticRegression().fit(frame[["s"]], frame["y"])
    # The model's class 1 is "paid", which only the outcomes reveal.
    frame["y"] = frame["y"].map({1: "paid", 0: "default"})
    roles = {"protected": "g", "label": "y", "positive": "default", "model": model, "adverse": True}
    result = fairdash.optimize(frame, criterion="none", holdout=0, **roles)
    decisions = result.policy.apply(frame.drop(columns="y"), model=model)["decision"]
    accuracy = (decisions == (frame["y"] == "default")).mean()
    assert accuracy == pytest.approx(result.after.overall["accuracy"].value)
    assert accuracy > 0.6


@pytest.mark.slow
def test_the_closest_thresholds_never_widen_the_gap():
    closest = 0
    for seed in range(40):
        frame = table(seed, size=600, levels=4)
        for criterion in ("equal_opportunity", "equalized_odds"):
            result = fairdash.optimize(
                frame, criterion=criterion, holdout=0, protected="g", label="y", score="s"
            )
            before, after = (audit.criteria[criterion].gap for audit in (result.before, result.after))
            closest += not result.fit.met
            assert after <= max(before, 0.025) + 1e-6
    assert closest > 10

import json

import pandas as pd
import pytest

from fairdash.cli.deciding import check_folder

ROLES = ("--protected", "group", "--label", "repaid", "--builtin", "logistic")
QUICK = ("--criterion", "demographic_parity", "--strength", 3, "--steps", 150)


@pytest.fixture
def table(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


@pytest.mark.slow
def test_the_json_the_predictions_and_the_saved_model_agree(cli, loans, tmp_path):
    train, test, new, out = (tmp_path / name for name in ("train.csv", "test.csv", "new.csv", "out"))
    loans[:6_000].to_csv(train, index=False)
    loans[6_000:].to_csv(test, index=False)
    found = cli("retrain", train, "--test", test, *ROLES, *QUICK, "--output", out, "--json").json
    rows = pd.read_csv(out / "predictions.csv")
    assert rows["skill"].tolist() == loans["skill"][6_000:].tolist()
    for side in ("before", "after"):
        rates = rows.groupby("group")[side].mean()
        assert found[side]["criteria"]["demographic_parity"]["gap"] == pytest.approx(
            rates.max() - rates.min()
        )
    assert found["leakage"]["after"] == max(auc["value"] for auc in found["probes"]["after"].values())
    assert json.loads((out / "result.json").read_text(encoding="utf-8")) == found

    loans[6_000:][["district", "skill"]].to_csv(new, index=False)
    assert cli("score", new, "--model", out / "model.fairdash", "--output", out / "scored.csv").status == 0
    assert pd.read_csv(out / "scored.csv")["decision"].tolist() == rows["after"].tolist()
    audit = cli("audit", test, *ROLES[:4], "--model", out / "model.fairdash", "--json").json
    assert audit["criteria"] == found["after"]["criteria"]


@pytest.mark.slow
def test_a_table_of_counts_gives_readable_tables_and_held_out_counts(cli, loans, tmp_path):
    loans.value_counts().reset_index(name="n").to_csv(tmp_path / "counts.csv", index=False)
    ran = cli("retrain", tmp_path / "counts.csv", *ROLES, "--count", "n", *QUICK, "--output", tmp_path)
    check_folder(tmp_path, force=False)
    held_out = pd.read_csv(tmp_path / "predictions.csv")["n"].sum()
    assert held_out == pytest.approx(0.3 * len(loans), rel=0.06)
    for text in (
        "With “New network for demographic parity”, the gap in demographic parity goes from",
        f"{held_out:,.0f} held-out people",
        "the simplest remedy moves the single cut-off",
        "<b>b</b> $1",
    ):
        assert text in ran.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((*ROLES, "--max-gap", 5), "allowed gap is 5"),
        ((*ROLES, "--adversary-outcomes", "some"), '"positive"'),
        ((*ROLES, "--adversary-rows", 3), "60 or more"),
        ((*ROLES[:4], "--score", "skill", "--threshold", 0, "--drop", "district"), "has none"),
        ((*ROLES[:2], "--score", "skill", "--threshold", 0), "--label"),
    ],
)
def test_bad_input_gets_one_message(cli, table, options, message):
    ran = cli("retrain", table, *options, *QUICK)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_score_keeps_the_tables_own_columns_and_warns_of_unknown_values(cli, fixtures, tmp_path):
    rows, model, out = tmp_path / "rows.csv", fixtures / "network_v1.fairdash", tmp_path / "out.csv"
    rows.write_text("years,job,score\n10,cook,7\n?,pilot,8\n")
    ran = cli("score", rows, "--model", model, "--output", out, "--missing", "?")
    scored = pd.read_csv(out)
    assert (scored["decision"].tolist(), scored["score (original)"].tolist()) == ([1, 0], [7, 8])
    assert '"pilot" were rare or absent' in ran.out
    assert "would be lost" in cli("score", rows, "--model", model, "--output", rows).err
    rows.write_text("years,height\n1,2\n")
    assert 'needs "job"' in cli("score", rows, "--model", model, "--output", out).err

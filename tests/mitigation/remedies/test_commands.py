import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairdash
from fairdash.cli.deciding import check_folder

ROLES = ("--protected", "group", "--label", "repaid", "--builtin", "logistic")
OPTIONS = {"protected": "group", "label": "repaid"}


@pytest.fixture
def files(tmp_path, loans, fresh):
    tables = {
        "train": loans,
        "test": fresh.head(3_000),
        "new": fresh.head(3_000).drop(columns=["group", "repaid"]),
    }
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    return [tmp_path / f"{name}.csv" for name in tables]


@pytest.mark.slow
def test_the_command_its_files_score_and_python_agree(cli, files, tmp_path, loans, fresh):
    (train, test, new), folder = files, tmp_path / "found"
    aim = ("--criterion", "demographic_parity", "--max-gap", 0.05, "--allow", "infers", "--allow", "reads")
    found = cli("alternatives", train, *ROLES, *aim, "--test", test, "--output", folder, "--json").json
    named = {one["name"]: one for one in found["alternatives"]}
    chosen, rows = named[found["chosen"]], pd.read_csv(folder / "predictions.csv")
    assert (chosen["method"], chosen["uses_attribute"], chosen["attribute_use"]) == (
        "correction",
        False,
        "infers",
    )
    assert named["Thresholds by group for demographic parity"]["uses_attribute"] is True
    for side, audit in (("before", found["baseline"]), ("after", chosen["audit"])):
        assert audit["criteria"]["demographic_parity"]["gap"] == pytest.approx(
            np.ptp(rows.groupby("group")[side].mean())
        )
    assert found["met"] == (chosen["audit"]["criteria"]["demographic_parity"]["gap"] <= 0.05)
    assert sum(group["gained"] for group in chosen["change"]["groups"]) == (rows.after > rows.before).sum()
    assert json.loads((folder / "result.json").read_text()) == found
    check_folder(folder, force=False)

    assert (
        cli("score", new, "--model", folder / "model.fairdash", "--output", tmp_path / "out.csv").status == 0
    )
    assert pd.read_csv(tmp_path / "out.csv").decision.tolist() == rows.after.tolist()
    assert (
        fairdash.score(pd.read_csv(new), model=folder / "model.fairdash").decision.tolist()
        == rows.after.tolist()
    )
    assert (
        fairdash.audit(rows, model=folder / "model.fairdash", **OPTIONS).to_dict()["groups"]
        == chosen["audit"]["groups"]
    )

    aim = {"criterion": "demographic_parity", "max_gap": 0.05, "allow": ["infers", "reads"]}
    again = fairdash.alternatives(loans, builtin="logistic", test=fresh.head(3_000), **aim, **OPTIONS)
    assert again.to_dict()["alternatives"] == found["alternatives"]
    again.save(tmp_path / "groups.fairdash", "Thresholds by group for demographic parity")
    by_group = fairdash.score(rows, model=tmp_path / "groups.fairdash").decision.groupby(rows.group).mean()
    assert by_group.tolist() == pytest.approx(
        [
            g["selection_rate"]["value"]
            for g in named["Thresholds by group for demographic parity"]["audit"]["groups"]
        ]
    )
    with pytest.raises(fairdash.InputError, match='differ by "group", which the table lacks'):
        fairdash.score(pd.read_csv(new), model=tmp_path / "groups.fairdash")


@pytest.mark.slow
def test_the_text_leads_with_the_pick(cli, files):
    ran = cli(
        "alternatives", files[0], *ROLES, "--criterion", "four_fifths", "--same-rate", "--allow", "infers"
    )
    text = " ".join(ran.out.split())
    assert text.startswith("The search chose “Scores adjusted")
    assert "a four-fifths ratio of at least 0.80, selecting as many people as today" in text
    assert 'does not read "group", but infers it' in text


@pytest.mark.slow
def test_a_rival_competes(loans, no_network):
    table = loans.assign(poor=loans.savings + 0.3 * loans.skill)
    rival = LogisticRegression().fit(loans[["skill"]], loans.repaid)
    aim = {"criterion": "demographic_parity", "max_gap": 0.08, "allow": "neither", "any_rate": True}
    found = fairdash.alternatives(
        table, score="poor", explore=True, feature="district", rival=rival, **aim, **OPTIONS
    )
    assert found.chosen == "LogisticRegression"
    assert (
        found.score(loans[["skill"]]).decision.tolist() == (rival.predict(loans[["skill"]]) == "yes").tolist()
    )


@pytest.mark.slow
def test_a_built_in_model_is_exported_with_its_policy(cli, files, tmp_path):
    train, test, _ = files
    aim = ("--criterion", "demographic_parity", "--holdout", 0, "--test", test)
    after = cli("optimize", train, *ROLES, *aim, "--output", tmp_path / "m.fairdash", "--json").json["after"]
    rows = pd.read_csv(test)
    rates = fairdash.score(rows, model=tmp_path / "m.fairdash").decision.groupby(rows.group).mean()
    assert rates.tolist() == pytest.approx([group["selection_rate"]["value"] for group in after["groups"]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--criterion", "fair"), 'no criterion "fair"'),
        (("--criterion", "four_fifths", "--allow", "x"), 'called "x"'),
    ],
)
def test_a_wrong_option_is_named(cli, files, options, message):
    ran = cli("alternatives", files[0], *ROLES, *options)
    assert (ran.status, message in ran.err) == (2, True)


@pytest.mark.parametrize("kind", ["corrected", "refitted"])
def test_files_of_version_1_still_decide_as_they_did(fixtures, make, kind):
    expected = pd.read_csv(fixtures / "alternatives-v1-scores.csv")[kind]
    scored = fairdash.score(make(20, seed=2), model=fixtures / f"{kind}-v1.fairdash")
    assert scored.score.tolist() == pytest.approx(expected.tolist())


def test_a_damaged_correction_is_refused(fixtures, make, tmp_path):
    document = json.loads((fixtures / "corrected-v1.fairdash").read_text())
    document["source"]["model"]["weights"].pop()
    (tmp_path / "m.fairdash").write_text(json.dumps(document))
    with pytest.raises(fairdash.InputError, match="damaged: its parts do not fit"):
        fairdash.score(make(5), model=tmp_path / "m.fairdash")

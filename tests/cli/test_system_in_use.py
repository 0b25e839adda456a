"""Commands and documents audit the system in use, whatever was being tried when the analysis was saved."""

import pandas as pd
import pytest

import fairdash
from fairdash.analysis.project import project_bytes
from fairdash.analysis.saved import Saved
from fairdash.api.opening import analysis_of
from fairdash.policy import ThresholdPolicy
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.impact import impact_report

# A threshold of 0.5 selects 80% of a and 40% of b. One of 0.2 selects 80% of each.
PEOPLE = pd.DataFrame(
    [("a", 0.9, 8_000), ("a", 0.1, 2_000), ("b", 0.9, 4_000), ("b", 0.3, 4_000), ("b", 0.1, 2_000)],
    columns=["g", "s", "n"],
)


@pytest.fixture
def trying(tmp_path):
    analysis = analysis_of(PEOPLE, protected="g", score="s", count="n", threshold=0.5, adverse=False)
    analysis = analysis.with_policy(ThresholdPolicy.single(0.2))
    assert analysis.audit.criteria["demographic_parity"].verdict == "holds"
    PEOPLE.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "saved.json").write_text(Saved.of(analysis).to_json())
    (tmp_path / "all.fairdash-project").write_bytes(project_bytes(analysis))
    return analysis


@pytest.mark.parametrize("files", [("t.csv", "--config", "saved.json"), ("all.fairdash-project",)])
def test_the_gate_is_on_the_system_in_use(trying, cli, tmp_path, monkeypatch, files):
    monkeypatch.chdir(tmp_path)
    ran = cli("audit", *files, "--fail-on", "demographic_parity")
    assert (ran.status, "40.0 points" in ran.out, "not what was being tried" in ran.out) == (1, True, True)
    assert cli("audit", *files, "--fail-on", "demographic_parity", "--threshold", "0.2").status == 0


def test_a_document_keeps_the_trial_among_its_options(trying, tmp_path):
    results = fairdash.report(PEOPLE, config=tmp_path / "saved.json", kind="brief").to_dict()["results"]
    gaps = [
        one["criteria"]["demographic_parity"]["gap"]
        for one in (results["audit"], results["options"][0]["after"])
    ]
    assert gaps == pytest.approx([0.4, 0])


def test_documents_made_during_a_trial_are_of_the_system_in_use(trying):
    assert model_card(trying).results["audit"]["criteria"]["demographic_parity"]["gap"] == pytest.approx(0.4)
    in_use = impact_report(trying.trying(None)).results
    assert impact_report(trying).results == in_use

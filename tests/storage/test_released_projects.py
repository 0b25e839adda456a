"""Projects that a release saved open whole, also after they are saved again."""

import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.project import project_bytes, read_project
from tests.storage.rates import assert_rates


@pytest.fixture
def read(fixtures):
    return lambda name: read_project((fixtures / f"{name}.fairdash-project").read_bytes(), name)


@pytest.fixture(params=["as released", "saved again"])
def reopen(request, read):
    def opened(name):
        analysis = read(name).open()
        return (
            read_project(project_bytes(analysis), name).open() if request.param == "saved again" else analysis
        )

    return opened


def test_a_built_in_model_and_its_pinned_rivals_decide_as_they_did(reopen, loans, released):
    analysis = reopen("project-v1-built-in")
    assert analysis.source.frame.to_dict("list") == loans.to_dict("list")
    assert [one.name for one in analysis.pinned] == ["Adversarial network", "Corrected"]
    assert (analysis.card, len(analysis.searches[0].tried)) == ({"name": "Loans"}, 13)
    held_out = released["held out by project-v1-built-in"] == 1
    candidates = (analysis.baseline, *analysis.pinned)
    for kind, candidate in zip(("built-in", "network", "corrected"), candidates, strict=True):
        assert analysis.out_of_date(candidate) is None
        scores = candidate.model.predict_proba(loans)[:, 1]
        assert scores == pytest.approx(released[f"{kind} score"], abs=1e-6)
        selected = released[f"{kind} decision"][held_out]
        assert_rates(analysis.trying(candidate).audit, loans.sex[held_out], selected)


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_an_imported_model_is_judged_on_its_test_table(reopen, fixtures, version):
    analysis, rows = reopen(f"project-v{version}-imported"), pd.read_csv(fixtures / "loans-test.csv")
    log_odds = 0.129497134 * rows.income - 0.176344377 * rows.debt - 4.242528315
    chance = 1 / (1 + np.exp(-log_odds))
    assert (analysis.model.name, len(analysis.source.frame)) == ("lender.skops", 600)
    assert_rates(analysis.audit, rows.sex, chance >= 0.6)
    assert_rates(analysis.trying(*analysis.pinned).audit, rows.sex, chance >= 0.4)


@pytest.mark.parametrize(
    ("name", "features"),
    [("unasked-model", ("income", "debt")), ("learned-from-race", ("id", "race", "income", "debt"))],
)
def test_a_model_that_the_release_chose_is_still_in_its_project(read, loans, released, name, features):
    model = read(f"project-v1-{name}").trained
    assert model.features == features
    assert model.predict_proba(loans)[:, 1] == pytest.approx(released[f"{name} score"], abs=1e-6)

"""Every row of the tables of rates and means: its figure, its sentence, and whom it calls worse off."""

import re

import pandas as pd
import pytest

import fairdash
from fairdash.criteria import Criterion, CriterionDefinition
from fairdash.rates import MEANS, RATES
from fairdash.reports.findings import headline, worse_off

# True negatives, false positives, false negatives and true positives. Group b has the higher bar, and more errors.
CELLS = {"a": (4000, 1000, 500, 4500), "b": (5700, 300, 2400, 1600)}
# The rate in a and in b, the sentence's start, and who is worse off when being selected helps and when it harms.
ROWS = {
    "base_rate": (0.5, 0.4, "applicants, 50 repaid in “a” and 40", None, None),
    "selection_rate": (0.55, 0.19, "applicants, 55 were chosen in “a” and 19", "b", "a"),
    "true_positive_rate": (0.9, 0.4, "applicants who repaid, 90 were chosen in “a” and 40", "b", "a"),
    "false_positive_rate": (0.2, 0.05, "applicants who did not repay, 20 were chosen in “a” and 5", "b", "a"),
    "true_negative_rate": (
        0.8,
        0.95,
        "applicants who did not repay, 95 were not chosen in “b” and 80",
        "b",
        "a",
    ),
    "false_negative_rate": (0.1, 0.6, "applicants who repaid, 60 were not chosen in “b” and 10", "b", "a"),
    "precision": (9 / 11, 16 / 19, "applicants who were chosen, 84 repaid in “b” and 82", "b", "a"),
    "accuracy": (0.85, 0.73, "applicants, 85 were decided rightly in “a” and 73", "b", "b"),
}


def test_no_row_goes_untested():
    assert ROWS.keys() == RATES.keys()
    assert AMOUNT_ROWS.keys() == MEANS.keys()


@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.parametrize("rate", ROWS)
def test_a_criterion_on_any_rate_gives_a_right_headline(monkeypatch, rate, adverse):
    stand_in = Criterion.PREDICTIVE_PARITY
    monkeypatch.setattr(stand_in, "definition", CriterionDefinition(rates=(rate,), fits_when=""))
    rows = [(group, at // 2, at % 2, n) for group, cells in CELLS.items() for at, n in enumerate(cells)]
    audit = fairdash.audit(
        pd.DataFrame(rows, columns=["g", "repaid", "p", "n"]),
        protected="g",
        label="repaid",
        prediction="p",
        count="n",
        adverse=adverse,
        tolerance=0,
        lead_with=stand_in,
        wording={"decision": "chosen"},
    )
    a, b, sentence, *worse = ROWS[rate]
    assert [group.rates[rate].value for group in audit.groups] == pytest.approx([a, b])
    assert headline(audit).startswith(f"Of every 100 {sentence} in")
    expected = f"Applicants in “{worse[adverse]}”" if worse[adverse] else ""
    assert worse_off(audit)[:17] == expected


# Group a is predicted 30 and has 28, and b is predicted 20 and has 25.
AMOUNT_ROWS = {
    "mean_prediction": (30, 20, "is 30 in “a” and 20 in “b”", "People in “b”"),
    "mean_outcome": (28, 25, None, ""),
    "mean_residual": (2, -5, "is 2 too high in “a” and 5 too low in “b”", ""),
    "mean_absolute_error": (2, 5, "is off by 5 in “b” and 2 in “a”", ""),
}


@pytest.mark.parametrize("mean", AMOUNT_ROWS)
def test_each_mean_has_its_figure_and_each_criterion_its_headline(mean):
    a, b, sentence, worse = AMOUNT_ROWS[mean]
    people = pd.DataFrame({"g": ["a", "b"], "p": [30.0, 20.0], "y": [28.0, 25.0], "n": 1000})
    lead = {"lead_with": mean} if sentence else {}
    roles = {"protected": "g", "score": "p", "label": "y", "count": "n", "confirm": ["p", "y"]}
    audit = fairdash.audit(people, numeric=True, adverse=False, **roles, **lead)
    assert [group.rates[mean].value for group in audit.groups] == pytest.approx([a, b])
    if sentence:
        assert re.sub(r"\.0+", "", headline(audit)).endswith(f"{sentence}.")
        assert worse_off(audit)[:13] == worse

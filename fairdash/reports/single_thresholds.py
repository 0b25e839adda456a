"""What other single thresholds would do, where the groups are estimated and no optimizer can say."""

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.amounts import quantiles
from fairdash.metrics.audit import Audit
from fairdash.policy import ThresholdPolicy, threshold_text
from fairdash.prose import capital
from fairdash.reports.blocks import Table
from fairdash.reports.figures import gap_with_verdict, text_table
from fairdash.units import percent

_SHARES_BELOW = (0.1, 0.3, 0.5, 0.7, 0.9)


def selected_sentence(audit: Audit) -> str:
    selected, words = audit.overall["selection_rate"], audit.standard.words
    return f"Of {selected.of:,.0f} {words.people}, {selected.hits:,.0f} {words.were_selected}."


def thresholds_table(audit: Audit) -> Table:
    """At round scores that cut the people into about equal parts."""
    estimators = audit.of_everyone.tally.estimators
    assert estimators is not None
    assert estimators.data.scores is not None
    scores = quantiles(estimators.data, estimators.data.scores, np.array(_SHARES_BELOW))
    criteria, rows = (Criterion.DEMOGRAPHIC_PARITY, Criterion.FOUR_FIFTHS), []
    for threshold in dict.fromkeys(float(f"{score:.3g}") for score in scores):
        other = audit.under(ThresholdPolicy.single(threshold))
        gaps = (gap_with_verdict(other.criteria[criterion]) for criterion in criteria)
        rows.append((threshold_text(threshold), percent(other.overall["selection_rate"].value, 0), *gaps))
    words = audit.standard.words
    return Table(
        "Other thresholds",
        text_table(rows, ["Threshold", capital(words.selected), *map(words.title, criteria)]),
    )

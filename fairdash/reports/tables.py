"""An audit as tables of text, for pages, the terminal and documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.judging import scoring_for
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.ranking import NOT_RANKED
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit, flatten
from fairdash.metrics.curves import auc
from fairdash.metrics.decisions import chances
from fairdash.metrics.rates import RATES
from fairdash.prose import capital
from fairdash.reports.figures import gap_text, rate_text, ratio_text

MAIN_RATES = ("selection_rate", "true_positive_rate", "false_positive_rate", "precision", "accuracy")


def groups_table(audit: Audit, rates: Sequence[str] = RATES, *, with_auc: bool = False) -> pd.DataFrame:
    """Each group's size, rates and impact ratio, with intervals. Without outcomes, what needs none.

    For amounts, its size and every mean.
    """
    labelled = audit.tally.labelled
    shown = rates if labelled and not audit.numeric else audit.measured
    rows = [
        {
            "Group": group.name,
            "People": f"{group.n:,.0f}",
            **{GLOSSARY[r].title: rate_text(group.rates[r]) for r in shown},
            **({} if audit.numeric else {"Impact ratio": ratio_text(group.impact_ratio)}),
            **(
                {"AUC": ratio_text(auc(*steps))}
                if with_auc and labelled and not audit.standard.selective_outcomes
                else {}
            ),
        }
        for group, steps in zip(audit.groups, audit.tally.steps, strict=True)
    ]
    return pd.DataFrame(rows)


def criterion_row(audit: Audit, criterion: Criterion) -> dict[str, str]:
    gap = audit.criteria[criterion]
    return {
        "Criterion": GLOSSARY[criterion].title,
        "Gap (95% interval)": gap_text(gap),
        "Verdict": gap.verdict.value,
        "Highest": gap.highest or "",
        "Lowest": gap.lowest or "",
    }


def criteria_table(audit: Audit) -> pd.DataFrame:
    return pd.DataFrame(
        criterion_row(audit, criterion)
        for criterion in audit.criteria
        if criterion in audit.core or not audit.lacks(criterion)
    )


def confusion_table(audit: Audit) -> pd.DataFrame:
    """How many people of each group got each kind of right and wrong decision."""
    cells = np.where(
        audit.suppressed("accuracy")[:, None], np.nan, audit.counts.people.reshape(-1, 4).round(2)
    )
    names = ["true_negatives", "false_positives", "false_negatives", "true_positives"]
    return pd.DataFrame(cells, columns=names)


def numbers_table(audit: Audit, *, with_auc: bool = False) -> pd.DataFrame:
    """Every figure as a number, for a spreadsheet."""
    parts = [pd.DataFrame({"group": audit.tally.names}), audit.to_frame().reset_index(drop=True)]
    if audit.tally.labelled and not audit.numeric:
        if with_auc and not audit.standard.selective_outcomes:
            parts.append(pd.DataFrame(flatten({"auc": auc(*steps)}) for steps in audit.tally.steps))
        parts.append(confusion_table(audit))
    return pd.concat(parts, axis=1)


def confusion_matrix(audit: Audit, group: int) -> pd.DataFrame:
    (rejected, wrongly_selected), (missed, selected) = audit.counts.people[group]
    words = audit.standard.words
    return pd.DataFrame(
        {
            "Those who": [words.outcome, words.opposite],
            capital(words.selected): [f"{selected:,.0f} right", f"{wrongly_selected:,.0f} wrong"],
            capital(words.not_selected): [f"{missed:,.0f} wrong", f"{rejected:,.0f} right"],
        }
    )


def with_columns(frame: pd.DataFrame, **added: np.ndarray) -> pd.DataFrame:
    """The table with more columns. One of its own that has such a name is kept as `name (original)`."""
    return frame.rename(columns={name: f"{name} (original)" for name in added}).assign(**added)


def decisions_table(analysis: Analysis) -> pd.DataFrame:
    """Everyone's row with its decision, and the baseline's if another candidate is being tried.

    A lottery is not drawn: the row gets its chance of being selected. Where the audit covers only some of the
    people, a last column counts each row's.
    """
    analysis.require_decisions("A table of decisions")
    everyone = analysis.scoring.everyone

    def by_row(people: Dataset, values: np.ndarray) -> pd.Series:
        return pd.Series(values, people.frame.index).reindex(everyone.frame.index)

    added: dict[str, Any] = {} if analysis.model is None else {"score": everyone.scores}
    if analysis.ranking and everyone.scores is not None:
        places = np.where(everyone.scores == NOT_RANKED, np.nan, -everyone.scores)
        added |= {"place": places, "exposure": everyone.exposure}
    for suffix, candidate in (("_before", analysis.tried and analysis.baseline), ("", analysis.current)):
        if candidate is not None:
            people, drawn = scoring_for(analysis.people, candidate).everyone, candidate.policy.randomized
            values = by_row(people, chances(people, candidate.policy))
            added[("chance" if drawn else "decision") + suffix] = values if drawn else values.astype("Int64")
    if (audited := analysis.result.decided_rows).people < everyone.people:
        counts = by_row(audited, audited.row_counts).fillna(0)
        added["held_out" if analysis.result.held_out else "audited"] = counts.convert_dtypes()
    return with_columns(everyone.frame, **added)

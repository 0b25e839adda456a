"""An audit as tables of text, for pages, the terminal and documents."""

from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.judging import scoring_for
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.data.ranking import NOT_RANKED
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_frame, flatten
from fairdash.metrics.curves import auc
from fairdash.metrics.decisions import chances
from fairdash.prose import capital
from fairdash.reports.figures import gap_text, rate_text, ratio_text, text_table


def main_measures(audit: Audit) -> tuple[str, ...]:
    """Those of a short table. Without outcomes, what needs none."""
    return tuple(name for name in audit.task.main_measures if name in audit.measured)


def groups_table(audit: Audit, *, every_measure: bool = False, with_auc: bool = False) -> pd.DataFrame:
    """Each group's size, its main rates or means, and any impact ratio, with intervals."""
    measures = audit.measured if every_measure else main_measures(audit)
    with_auc = (
        with_auc and audit.tally.labelled and not (audit.standard.selective_outcomes or audit.is_estimated)
    )
    rows = []
    for group, steps in zip(audit.groups, audit.tally.steps, strict=True):
        row = {"Group": group.name, "People": f"{group.n:,.0f}"}
        row |= {audit.standard.words.title(name): rate_text(group.rates[name]) for name in measures}
        if audit.task.has_ratios:
            row["Impact ratio"] = ratio_text(group.impact_ratio)
        if with_auc:
            row["AUC"] = ratio_text(auc(*steps))
        rows.append(row)
    return text_table(rows)


def criterion_row(audit: Audit, criterion: Criterion) -> dict[str, str]:
    gap = audit.criteria[criterion]
    return {
        "Criterion": audit.standard.words.title(criterion),
        "Gap (95% interval)": gap_text(gap),
        "Verdict": gap.verdict.value,
        "Highest": gap.highest or "",
        "Lowest": gap.lowest or "",
    }


def criteria_table(audit: Audit) -> pd.DataFrame:
    return text_table(
        criterion_row(audit, criterion)
        for criterion in audit.criteria
        if not audit.lacks(criterion)
        or (criterion in audit.task.core and not audit.standard.words.are_recorded)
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
    parts = [pd.DataFrame({"group": audit.tally.names}), audit_frame(audit).reset_index(drop=True)]
    if "accuracy" in audit.measured and not audit.is_estimated:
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
    analysis.task.require_decisions("A table of decisions")
    all_rows = analysis.scoring.all_rows

    def by_row(people: Dataset, values: np.ndarray) -> pd.Series:
        return pd.Series(values, people.frame.index).reindex(all_rows.frame.index)

    added: dict[str, Any] = {} if analysis.model is None else {"score": all_rows.scores}
    if all_rows.exposure is not None and all_rows.scores is not None:
        places = np.where(all_rows.scores == NOT_RANKED, np.nan, -all_rows.scores)
        added |= {"place": places, "exposure": all_rows.exposure}
    for suffix, candidate in (("_before", analysis.tried and analysis.baseline), ("", analysis.current)):
        if candidate is not None:
            people, drawn = scoring_for(analysis.people, candidate).all_rows, candidate.policy.randomized
            values = by_row(people, chances(people, candidate.policy))
            added[("chance" if drawn else "decision") + suffix] = values if drawn else values.astype("Int64")
    if (audited := analysis.result.decided_rows).people < all_rows.people:
        counts = by_row(audited, audited.row_counts).fillna(0)
        added["held_out" if analysis.result.held_out else "audited"] = counts.convert_dtypes()
    return with_columns(all_rows.frame, **added)

"""People with a decision and no outcome. Selection counts them, so every split divides them as it does the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.analysis.scoring import Scoring
from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.metrics.tally import Tally


def lacks_some_outcomes(scoring: Scoring) -> bool:
    people = scoring.people
    return (
        len(people.all_rows) > len(people.rows_with_outcome)
        and scoring.with_training_rows.with_unknown is not None
    )


def held_share(scoring: Scoring, split: Split) -> pd.Series:
    """For each scored row with no outcome, the share of its people that this split holds out."""
    scoring = scoring.unfocused or scoring
    all_rows, people, settings = scoring.all_rows, scoring.people, scoring.people.settings
    assert all_rows.outcome is not None
    unknown = all_rows.without_columns().take(all_rows.outcome.codes < 0)
    if split == Split.MODEL and people.in_test_file is not None:
        return pd.Series(1.0, unknown.frame.index)
    if split == Split.MODEL:
        size, divided = settings.holdout, people.rows_with_outcome
        held = people.split[1].frame.index
    else:
        size, divided = settings.policy_holdout, scoring.rows_with_outcome
        held = divided.frame.index[scoring.policy_draw > 0]
    # As for the others, the order is the data's own, so that sorting the rows changes nothing.
    keys = (
        unknown.weights,
        unknown.counts,
        unknown.groups.codes,
        unknown.scores if split != Split.MODEL else None,
    )
    order = np.lexsort([key for key in keys if key is not None])
    share = unknown.draw(size, split.seed(settings.seed), order=order) / unknown.row_counts
    if unknown.units is not None:
        # A person's rows stay together, so those with no outcome follow those that have one.
        units = pd.Series(all_rows.units, all_rows.frame.index)
        own = units[unknown.frame.index]
        follows, is_held = (own.isin(units[units.index.isin(rows)]) for rows in (divided.frame.index, held))
        share = np.where(follows, is_held, share)
    return pd.Series(share, unknown.frame.index, dtype=float)


def with_those_lacking(scoring: Scoring, known: Dataset, shares: Sequence[pd.Series]) -> Dataset:
    """The `known` people, and of those with no outcome the product of the `shares`. Nobody has an outcome in it."""
    all_rows = scoring.all_rows
    assert all_rows.outcome is not None
    index = all_rows.frame.index
    kept = all_rows.row_counts * (all_rows.outcome.codes < 0)
    for share in shares:
        kept = kept * share.reindex(index, fill_value=0).to_numpy()
    kept = kept + pd.Series(known.row_counts, known.frame.index).reindex(index, fill_value=0).to_numpy()
    return replace(all_rows, outcome=None).subsample(kept > 0 if all_rows.counts is None else kept.round(9))


def model_shares(scoring: Scoring) -> list[pd.Series]:
    """A model trained here is judged on its held-out people alone."""
    return [held_share(scoring, Split.MODEL)] if scoring.trained_here and scoring.people.holds_out else []


def judged_tally(scoring: Scoring) -> Tally:
    """All whom these scores are judged on, before any are set aside to fit thresholds."""
    if not (scoring.trained_here and lacks_some_outcomes(scoring)):
        return scoring.tally
    memo = scoring.tally.memo
    if "judged" not in memo:
        everyone = with_those_lacking(scoring, scoring.rows_with_outcome, model_shares(scoring))
        memo["judged"] = replace(scoring.tally, with_unknown=Tally.of(everyone))
    return memo["judged"]


def policy_tallies(scoring: Scoring) -> tuple[Tally, Tally]:
    """Those people divided into those who fit thresholds and those who test them."""
    if not scoring.people.settings.policy_holdout:
        return judged_tally(scoring), judged_tally(scoring)
    if not lacks_some_outcomes(scoring):
        return scoring.policy_split
    memo = scoring.tally.memo
    if "policy split" not in memo:
        held, rows = (
            held_share(scoring, Split.THRESHOLDS),
            scoring.rows_with_outcome.without_columns().divide(scoring.policy_draw),
        )
        memo["policy split"] = tuple(
            replace(
                tally,
                with_unknown=Tally.of(with_those_lacking(scoring, known, [*model_shares(scoring), share])),
            )
            for tally, known, share in zip(scoring.policy_split, rows, (1 - held, held), strict=True)
        )
    return memo["policy split"]

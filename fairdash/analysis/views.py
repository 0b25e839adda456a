"""The same decisions looked at in other ways: by other groups, within strata, and class by class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import groups_of, regrouped_standard, regrouped_tally
from fairdash.analysis.dividing import division_of
from fairdash.analysis.scoring import Scoring, output_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.outcomes import classes_of
from fairdash.data.segments import check_factor
from fairdash.data.values import fold_outcome
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.decisions import decided
from fairdash.metrics.strata import Stratified, stratify
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED, Policy


def with_unknown_outcomes(analysis: Analysis) -> Analysis:
    """For figures that need no outcomes: everyone who has a score, whether or not their outcome is known."""
    everyone = analysis.scoring.with_unknown
    if everyone is None or analysis.tally.with_unknown is None:
        return analysis
    unlabelled = replace(everyone, outcome=None)
    people = replace(analysis.people, data=unlabelled, everyone=unlabelled, in_test_file=None, scorings={})
    scorer = analysis.current.scorer
    people.scorings[scorer, False] = Scoring(people, scorer, False, unlabelled)
    # A fit's own people are among these.
    current = replace(analysis.current, tuned_on=None, by_hand=analysis.tried is not None)
    return replace(analysis, people=people, adopted=current, tried=None)


def breakdowns_by(analysis: Analysis, attributes: Sequence[Sequence[str]], policy: Policy) -> list[Breakdown]:
    """Everyone's decisions under this policy, without outcomes, with the segments and stages: by each of these."""
    division, everyone = division_of(analysis.result, analysis.settings), analysis.people.everyone
    regrouped = (
        division.regrouped(groups_of(everyone, analysis.settings, columns), policy) for columns in attributes
    )
    standard = replace(analysis.standard, reference=None)
    return [one.breakdown(Audit.of(Tally.of(one.rows.known), AS_DECIDED, standard)) for one in regrouped]


def audit_by(analysis: Analysis, columns: Sequence[str], *, looks: int = 1) -> Audit:
    """The same people and decisions, grouped by these columns, as one of so many `looks`."""
    whole, settings = analysis.audit, analysis.settings
    tally = regrouped_tally(analysis.result, settings, columns, analysis.policy)
    standard = regrouped_standard(whole, analysis.scoring, settings, tally).shared_among(looks)
    return replace(
        Audit.of(tally, AS_DECIDED, standard), policy=whole.policy, basis=whole.basis, notes=whole.notes
    )


def strata_of(analysis: Analysis, policy: Policy | None = None) -> Stratified | None:
    """Within the strata that the settings name, if any."""
    columns = analysis.settings.within
    return within_strata(analysis, *columns, policy=policy) if columns else None


def within_strata(analysis: Analysis, *columns: str, policy: Policy | None = None) -> Stratified:
    """Several columns are crossed. With a `policy`, the same people are decided by that."""
    for column in columns:
        check_factor(column, analysis.settings)
    data = decided(analysis.result.decided_rows, policy or analysis.policy)
    return stratify(data, groups_of(data, analysis.settings, columns), analysis.result.standard)


def by_class(analysis: Analysis) -> dict[str, Audit]:
    """For an outcome with more than two classes, an audit of predicting each class, the worst first.

    The intervals hold across all classes together. Empty unless the model or column predicts the classes.
    """
    data, standard = analysis.audited, analysis.audit.standard
    outcome = data.outcome
    if outcome is None or len(outcome.classes) <= 2 or (predicted := _predicted_classes(analysis)) is None:
        return {}
    audits = {
        name: Audit.of(
            Tally.of(
                replace(data, outcome=replace(outcome, positive=(name,))).with_scores(predicted == code)
            ),
            AS_DECIDED,
            # Being predicted a class that the user did not mark has the opposite effect of a marked one.
            replace(standard, adverse=standard.adverse == (name in outcome.positive)).shared_among(
                len(outcome.classes)
            ),
        )
        for code, name in enumerate(outcome.classes)
    }

    def severity(name: str) -> tuple[float, float]:
        gaps = (audits[name].criteria[criterion] for criterion in CORE_CRITERIA)
        return max((gap.low or 0, gap.gap or 0) for gap in gaps)

    return {name: audits[name] for name in sorted(audits, key=severity, reverse=True)}


def _predicted_classes(analysis: Analysis) -> np.ndarray | None:
    """Each row's predicted class, as a position among the outcome's classes."""
    data, model = analysis.audited, analysis.model
    assert data.outcome is not None
    classes = data.outcome.classes
    if model is not None:
        scored = output_of(model, data)
        if scored.predicted is None or len(model.classes) == 2:
            return None
        found = classes_of(data.frame[[]].assign(predicted=scored.predicted)["predicted"])
    elif analysis.settings.prediction is not None:
        found = classes_of(data.frame[analysis.settings.prediction])
    else:
        return None
    positions = {fold_outcome(name): code for code, name in enumerate(classes)}
    codes = [positions.get(fold_outcome(name), -1) for name in found.names]
    return None if -1 in codes else np.array(codes)[found.codes]

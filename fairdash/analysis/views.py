"""The same decisions looked at in other ways: by other groups, within strata, and class by class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import groups_of, regrouped_standard, regrouped_tally
from fairdash.analysis.scoring import output_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import classes_of, is_cut_as_outcome
from fairdash.data.segments import check_factor
from fairdash.data.values import Categories, fold_outcome
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import decided
from fairdash.metrics.strata import Stratified, stratify
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED, Policy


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
    if outcome is None or len(outcome.classes) <= 2 or (predicted := _predicted_outcomes(analysis)) is None:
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


def predicted_classes(analysis: Analysis, data: Dataset) -> Categories | None:
    """The class that the model or the column of decisions gives each of these rows. None where there are none."""
    model, settings = analysis.model, analysis.settings
    if model is not None:
        predicted = None if len(model.classes) == 2 else output_of(model, data).predicted
        return (
            None if predicted is None else classes_of(data.frame[[]].assign(predicted=predicted)["predicted"])
        )
    if settings.prediction is None or is_cut_as_outcome(data.frame[settings.prediction], settings):
        return None
    return classes_of(data.frame[settings.prediction])


def _predicted_outcomes(analysis: Analysis) -> np.ndarray | None:
    """Each row's predicted class, as a position among the outcome's classes."""
    data = analysis.audited
    assert data.outcome is not None
    if (found := predicted_classes(analysis, data)) is None:
        return None
    positions = {fold_outcome(name): code for code, name in enumerate(data.outcome.classes)}
    codes = [positions.get(fold_outcome(name), -1) for name in found.names]
    return None if -1 in codes else np.array(codes)[found.codes]

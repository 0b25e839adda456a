"""An outcome with more than two classes, audited class by class."""

from dataclasses import replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import output_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import classes_of, is_cut_as_outcome
from fairdash.data.values import Categories, fold_outcome
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED


def by_class(analysis: Analysis) -> dict[str, Audit]:
    """For an outcome with more than two classes, an audit of predicting each class, the worst first.

    The intervals hold across all classes together. Empty unless the model or column predicts the classes.
    """
    data, standard = analysis.audited_rows, analysis.audit.standard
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
        return max(gap.severity for gap in gaps)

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
    data = analysis.audited_rows
    assert data.outcome is not None
    if (found := predicted_classes(analysis, data)) is None:
        return None
    positions = {fold_outcome(name): code for code, name in enumerate(data.outcome.classes)}
    codes = [positions.get(fold_outcome(name), -1) for name in found.names]
    return None if -1 in codes else np.array(codes)[found.codes]

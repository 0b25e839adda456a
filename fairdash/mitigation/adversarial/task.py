"""What a retrain takes from an analysis. It can go to another process."""

from contextlib import suppress
from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import columns_read
from fairdash.data.dataset import Dataset
from fairdash.data.splits import SplitKey
from fairdash.errors import InputError
from fairdash.metrics.cautions import SELECTIVE_OUTCOMES
from fairdash.mitigation.remedies.start import Start


@dataclass(frozen=True, eq=False)
class Task:
    """`start` is what the simpler methods start from, or None if the baseline cannot score the `train` people."""

    train: Dataset
    test: Dataset
    key: SplitKey
    start: Start | None
    adverse: bool
    seed: int

    @classmethod
    def of(cls, analysis: Analysis, features: tuple[str, ...] | None = None) -> "Task":
        """The network learns from these `features`, or else from all of the analysis's."""
        analysis.require_threshold("Retraining")
        if lack := lacking(analysis):
            raise InputError(lack)
        if not len(analysis.test):
            raise InputError(
                "Nobody is held out to judge the network on. Add rows, or hold out a larger share."
            )
        settings, features, start = analysis.settings, features or analysis.data.features, None
        with suppress(InputError):
            start = Start.of(analysis)
        train, test = (
            replace(part, frame=part.frame[list(features)], features=features)
            for part in (analysis.train, analysis.test)
        )
        return cls(train, test, analysis.people.key, start, analysis.standard.adverse, settings.seed)


def model_features(analysis: Analysis) -> tuple[str, ...]:
    """The features that the model in use reads too; all of them, if there is no such model or feature."""
    model, features = analysis.baseline.model, analysis.data.features
    read = columns_read(analysis, model) if model else ()
    return tuple(name for name in features if name in read) or features


def network_threshold(analysis: Analysis) -> float | None:
    """The cut-off in use, if it is on the scale of a model trained here. The user's own scores have another."""
    threshold = analysis.settings.threshold
    return threshold if analysis.trying(None).built_in and threshold and 0 < threshold < 1 else None


def lacking(analysis: Analysis) -> str | None:
    """Which columns the analysis would need for a retrain, or None if it has them."""
    if analysis.data.labels is None:
        return "Retraining learns from known outcomes, and no outcome column is chosen. Choose one (--label)."
    if not analysis.data.features:
        return (
            "Retraining builds a new network from features, the facts that a decision is based on, and this "
            "analysis has none: scores and outcomes are not enough. Load a table with features, or choose "
            "some (--feature). With scores alone you can still move thresholds."
        )
    if analysis.trying(None).audit.standard.selective_outcomes:
        return f"Retraining learns from outcomes and is judged by them. {SELECTIVE_OUTCOMES}"
    return None

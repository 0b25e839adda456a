"""What a retrain takes from an analysis. It holds no loaded model, so it can go to another process."""

from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import with_scores
from fairdash.data.dataset import Dataset
from fairdash.data.splits import SplitKey
from fairdash.errors import InputError
from fairdash.settings import Builtin


@dataclass(frozen=True, eq=False)
class Task:
    """`scored` are the `train` people with the baseline's scores, or None if it gives only decisions.

    `kind` is the model that is trained where the baseline must be fitted again: its own kind if it is built in.
    """

    train: Dataset
    test: Dataset
    key: SplitKey
    scored: Dataset | None
    kind: Builtin
    adverse: bool
    seed: int

    @classmethod
    def of(cls, analysis: Analysis) -> "Task":
        if lack := lacking(analysis):
            raise InputError(lack)
        if not len(analysis.test):
            raise InputError(
                "Nobody is held out to judge the network on. Add rows, or hold out a larger share."
            )
        settings, in_use = analysis.settings, analysis.trying(None)
        scored = with_scores(analysis.train, in_use.current.scorer, settings) if in_use.has_scores else None
        return cls(
            train=_slim(analysis.train),
            test=_slim(analysis.test),
            key=analysis.people.key,
            scored=scored and scored.without_columns(),
            kind=settings.builtin if in_use.built_in else Builtin.NETWORK,
            adverse=settings.adverse,
            seed=settings.seed,
        )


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
    return None


def _slim(data: Dataset) -> Dataset:
    return replace(data, frame=data.frame[list(data.features)])

"""What a retrain takes from an analysis. It holds no loaded model, so it can go to another process."""

from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import with_model_scores
from fairdash.data.dataset import Dataset, with_column_scores
from fairdash.data.suspects import feature_warnings
from fairdash.errors import InputError, counted
from fairdash.mitigation.baselines import OwnModel
from fairdash.settings import Builtin


@dataclass(frozen=True, eq=False)
class Task:
    """`basis` says who the `test` people are."""

    train: Dataset
    test: Dataset
    own: OwnModel
    adverse: bool
    tolerance: float
    seed: int
    basis: str

    @classmethod
    def of(cls, analysis: Analysis) -> "Task":
        if lack := lacking(analysis):
            raise InputError(lack)
        if not len(analysis.test):
            raise InputError(
                "Nobody is held out to judge the network on. Add rows, or hold out a larger share."
            )
        if analysis.source.retrained is not None:
            analysis = analysis.with_retrained(None)
        settings, train, test = analysis.settings, _slim(analysis.train), _slim(analysis.test)
        notes = feature_warnings(analysis.train)
        basis = f"the same {counted(test.people, 'held-out person', 'held-out people')}"
        if analysis.train is analysis.test:
            basis = f"the same {counted(test.people, 'person', 'people')}"
            notes += ("Nobody was held out, so the networks look better than they will on new people.",)
        test = replace(test, notes=(*notes, *test.notes))
        return cls(train, test, _own(analysis), settings.adverse, settings.tolerance, settings.seed, basis)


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


def _own(analysis: Analysis) -> OwnModel:
    model, settings = analysis.model, analysis.settings
    train, test = (
        _slim(with_column_scores(part, settings) if model is None else with_model_scores(part, model))
        for part in (analysis.train, analysis.test)
    )
    threshold = analysis.default_threshold if settings.threshold is None else settings.threshold
    return OwnModel(
        name=analysis.model_name,
        train=train,
        test=test,
        threshold=threshold if analysis.has_scores else None,
        kind=settings.builtin if analysis.built_in else Builtin.NETWORK,
        needs_attribute=None if model is None else not set(model.features).isdisjoint(settings.protected),
        perhaps_seen=analysis.source.model is not None and settings.seen_in_training is not False,
    )

"""Measure, explain and reduce gaps between groups in a model's decisions.

The names below are the whole public interface. They load on first use, so that commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairdash.api.alternatives import AlternativesResult, alternatives
    from fairdash.api.audit import AuditResult, audit
    from fairdash.api.discover import DiscoverResult, discover
    from fairdash.api.explain import ExplainResult, explain
    from fairdash.api.optimize import OptimizeResult, Thresholds, load_policy, optimize
    from fairdash.api.paired import PairedResult, paired
    from fairdash.api.report import Report, report
    from fairdash.api.retrain import RetrainResult, retrain
    from fairdash.api.score import load_model, score
    from fairdash.errors import InputError
    from fairdash.mitigation.adversarial.estimator import AdversarialClassifier
    from fairdash.ui.launch import launch

_HOMES = {
    "AdversarialClassifier": "mitigation.adversarial.estimator",
    "AlternativesResult": "api.alternatives",
    "AuditResult": "api.audit",
    "DiscoverResult": "api.discover",
    "ExplainResult": "api.explain",
    "InputError": "errors",
    "OptimizeResult": "api.optimize",
    "PairedResult": "api.paired",
    "Report": "api.report",
    "RetrainResult": "api.retrain",
    "Thresholds": "api.optimize",
    "alternatives": "api.alternatives",
    "audit": "api.audit",
    "discover": "api.discover",
    "explain": "api.explain",
    "launch": "ui.launch",
    "load_model": "api.score",
    "load_policy": "api.optimize",
    "optimize": "api.optimize",
    "paired": "api.paired",
    "report": "api.report",
    "retrain": "api.retrain",
    "score": "api.score",
}
__all__ = [
    "AdversarialClassifier",
    "AlternativesResult",
    "AuditResult",
    "DiscoverResult",
    "ExplainResult",
    "InputError",
    "OptimizeResult",
    "PairedResult",
    "Report",
    "RetrainResult",
    "Thresholds",
    "alternatives",
    "audit",
    "discover",
    "explain",
    "launch",
    "load_model",
    "load_policy",
    "optimize",
    "paired",
    "report",
    "retrain",
    "score",
]


def __dir__() -> list[str]:
    """What a notebook offers for completion."""
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fairdash' has no attribute {name!r}")
    return getattr(import_module(f"fairdash.{_HOMES[name]}"), name)

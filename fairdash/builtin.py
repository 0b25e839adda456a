"""The kinds of model that fairdash can train itself."""

from enum import StrEnum


class Builtin(StrEnum):
    """A kind of built-in model."""

    LOGISTIC = "logistic"
    LINEAR = "linear"
    BOOSTING = "boosting"
    NETWORK = "network"

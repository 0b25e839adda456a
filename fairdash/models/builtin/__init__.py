"""Models trained here, for tables that come without one. scikit-learn fits them; NumPy alone scores them."""

from fairdash.models.builtin.model import TrainedModel
from fairdash.models.builtin.training import MIN_PEOPLE, NAMES, check_trainable, train_builtin

__all__ = ["MIN_PEOPLE", "NAMES", "TrainedModel", "check_trainable", "train_builtin"]

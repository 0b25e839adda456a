"""What a command's own purpose states, where the user's options do not."""

from dataclasses import replace

from fairdash.builtin import Builtin
from fairdash.settings import Settings


def for_training(settings: Settings) -> Settings:
    """Work that is asked to train needs no question about it. Set-up drops this beside a column or a model."""
    return replace(settings, builtin=settings.builtin or Builtin.BOOSTING)


def without_cut_off(settings: Settings) -> Settings:
    """For work that needs none. Set-up drops this if there is one."""
    return replace(settings, explore=True)

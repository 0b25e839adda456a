"""Opening an analysis that was saved before set-up asked its questions."""

from collections.abc import Iterator
from dataclasses import replace

from fairdash.analysis.setup.describe import Description
from fairdash.builtin import Builtin
from fairdash.data.dataset import choose_features
from fairdash.data.result_words import is_undecided
from fairdash.data.values import categorize
from fairdash.prose import listed
from fairdash.questions import Answer, Question
from fairdash.settings import Settings

FIRST_ASKING_VERSION = 3
_ANSWERS = ("builtin", "adverse", "threshold", "explore", "top", "confirm", "selected", "features", "drop")
_OF_TRAINING = (
    "label",
    "positive",
    "label_cut",
    "filters",
    "count",
    "weight",
    "person",
    "holdout",
    "seed",
    "types",
)


def features_question(described: Description) -> Iterator[Question]:
    """Models trained here used to learn from every column without a role."""
    settings = described.settings
    if settings.features is None and settings.withheld:
        as_saved = choose_features(described.source.frame, replace(settings, withheld=(), one_hot={}))
        parts = {part for name in settings.protected for part in settings.one_hot.get(name, ())}
        yield Question(
            f"The saved models could learn from {listed(settings.withheld)}, which are now left out unless named. "
            "Should they stay as they are?",
            (
                Answer(
                    "Yes, keep them as saved", {"feature": [name for name in as_saved if name not in parts]}
                ),
                Answer("No, do without those columns", {"drop": [*settings.drop, *settings.withheld]}),
            ),
        )


def trains_as_saved(saved: Settings, described: Description) -> bool:
    """Whether the built-in model of the `saved` settings was trained on the people whom these would train it on."""
    now, (rows, left_out) = described.settings, described.source.rows(described.settings)
    if left_out or now.builtin != (saved.builtin or Builtin.BOOSTING) or now.label is None:
        return False
    if any(getattr(now, name) != getattr(saved, name) for name in _OF_TRAINING):
        return False
    if now.label in now.recode or (now.person is not None and described.source.test is not None):
        return False
    return now.label_is_number or not any(map(is_undecided, categorize(rows[now.label]).names))


def with_answers(saved: Settings, answered: Settings) -> Settings:
    """The saved settings, with whatever they left unstated and has since been answered."""
    unstated = (name for name in _ANSWERS if getattr(saved, name) == getattr(Settings(), name))
    return replace(saved, reading=answered.reading, **{name: getattr(answered, name) for name in unstated})

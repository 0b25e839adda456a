from dataclasses import replace

from fairdash.builtin import Builtin
from fairdash.data.splits import Split
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.settings import Costs, Settings
from fairdash.storage.analysis.candidate import StoredCandidate, StoredKey
from fairdash.storage.analysis.view import read_view, write_view

PRESET = Settings(
    protected=("race",),
    drop=("zip",),
    threshold=5,
    adverse=True,
    builtin=Builtin.LOGISTIC,
    costs=Costs(true_positive_value=2, false_positive_cost=3),
)


def test_a_view_holds_only_what_differs_and_can_undo_a_preset():
    settings = replace(PRESET, drop=(), threshold=None, within=("age",), costs=Costs(true_positive_value=2))
    view = write_view(settings, None, preset=PRESET)
    assert view == {"drop": None, "threshold": None, "within": ["age"], "costs": {"true_positive_value": 2}}
    assert read_view(view, preset=PRESET) == (settings, None)
    assert write_view(PRESET, None, preset=PRESET) == {}


def test_a_view_carries_the_thresholds_being_tried():
    tried = StoredCandidate.of(
        ThresholdPolicy(((("a",), Rule((4, float("inf")), (0.5, 0.5))), ((None,), Rule((6,)))))
    )
    assert read_view(write_view(PRESET, tried, preset=PRESET), preset=PRESET) == (PRESET, tried)


def test_each_value_of_a_released_view_is_a_statement():
    policy = {"rules": [[["a"], {"thresholds": [4], "chances": [1]}]], "name": "Fitted", "fitted": True}
    old = {"adverse": False, "builtin": "boosting", "drop": [], "strata": "age", "policy": policy}
    settings, tried = read_view(old, preset=PRESET)
    assert settings == replace(PRESET, adverse=False, builtin=Builtin.BOOSTING, drop=(), within=("age",))
    assert tried.policy == ThresholdPolicy(((("a",), Rule((4,))),), "Fitted")
    assert tried.tuned_on == StoredKey(split=Split.THRESHOLDS)

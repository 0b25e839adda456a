import pytest


def assert_rates(audit, groups, selected):
    """The audit has these people, and selects them at these rates. `selected` may hold chances."""
    expected = selected.groupby(groups)
    assert audit.people == pytest.approx(len(selected))
    found = {group.name: group.rates["selection_rate"].value for group in audit.groups}
    assert found == pytest.approx(expected.mean().to_dict())

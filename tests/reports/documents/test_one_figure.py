"""A document measures on everyone and on one held-out set, and a label in it means one quantity."""

import re
from dataclasses import replace

import numpy as np
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.comparison import compare, effect_of
from fairdash.analysis.source import Source
from fairdash.criteria import Criterion
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.mitigation.remedies.result import find_alternatives
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import ThresholdPolicy
from fairdash.reports.comparison import candidates_table, lowest_ratio
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.story import suggestions
from fairdash.settings import Settings
from tests.mitigation.remedies.conftest import applicants


@pytest.fixture(scope="module")
def today():
    """The reference, a, lies between b and c. One outcome in ten is blank."""
    frame = applicants(4_000)
    frame = frame.assign(
        group=frame.group.mask((frame.index % 5 == 0) & (frame.skill > -0.8), "c"),
        score=(1 / (1 + np.exp(-2 * frame.skill - frame.savings))).round(3),
        repaid=frame.repaid.mask(frame.index % 10 == 3),
    )
    roles = {"protected": ("group",), "label": "repaid", "score": "score"}
    return analyse(Source("loans", frame), Settings(**roles, threshold=0.5, adverse=False, reference="a"))


@pytest.fixture(scope="module")
def search(today):
    goal = Goal(Aim(Criterion.FOUR_FIFTHS), max_gap=0.15, allow=(AttributeUse.READS,))
    return find_alternatives(today, goal)


@pytest.fixture(scope="module")
def logged(today, search):
    return replace(today, searches=(search.log,)).pinning(today.rethresholded(ThresholdPolicy.single(0.4)))


def preset(analysis, aim=Aim.DEMOGRAPHIC_PARITY):
    settings = analysis.settings
    goal = settings.goal(aim)
    return Optimizer.of(analysis).fit(goal).candidate(analysis)


def ratios_in_use(text):
    """Every four-fifths ratio of the system in use: in the criteria, the options and the search's log."""
    rows = r"^\| (?:Four fifths \| ratio|Four-fifths ratio \||In use at the time \| \w+ \| \w+ \|) (0\.\d+)"
    return set(re.findall(rows, text, re.MULTILINE))


def held_out_sets(text):
    return set(re.findall(r"([\d,]+) held[- ]out", text))


def test_the_lowest_ratio_is_against_the_chosen_reference(today):
    frame = today.source.frame
    rates = (frame.score >= 0.5).groupby(frame.group).mean()
    assert rates["b"] < rates["a"] < rates["c"]
    assert lowest_ratio(today.audit) == f"{rates['b'] / rates['a']:.3f}"
    assert lowest_ratio(today.with_settings(reference=None).audit) == f"{rates['b'] / rates['c']:.3f}"


@pytest.mark.slow
def test_with_a_preset_an_option_and_a_search_every_table_gives_the_same_ratio(today, logged):
    tried = logged.trying(preset(logged))
    held_out = lowest_ratio(effect_of(tried, tried.current).before)
    text = to_markdown(memo(tried))
    assert ratios_in_use(text) == {lowest_ratio(today.audit), held_out}
    assert held_out_sets(text) == {"2,000"}
    assert "| Measured on | 2,000 held out |" in text
    assert "| Thresholds by group for four fifths (chosen) | reads it | yes |" in text
    assert not re.search("Validation:|Held out:", text)

    assert set(re.findall(r"four-fifths ratio goes from ([\d.]+) to", to_markdown(brief(tried)))) == {
        held_out
    }
    assert candidates_table(compare(tried, tried.options))["Four-fifths ratio"][0] == held_out


@pytest.mark.slow
@pytest.mark.parametrize("pick", ["left", "pinned", "adopted"])
def test_a_search_keeps_its_figures_where_its_people_are_the_only_ones_held_out(logged, search, pick):
    taken = {"left": lambda _: logged, "pinned": logged.pinning, "adopted": logged.adopting}[pick]
    text = to_markdown(memo(taken(search.chosen)))
    assert held_out_sets(text) == {"1,200"}
    assert f"| In use at the time | no | no | {lowest_ratio(search.effect.before)} (" in text


def test_of_two_searches_on_different_people_the_last_keeps_its_figures(today, search):
    halved = today.with_settings(holdout=0.5)
    text = to_markdown(
        memo(replace(halved, searches=(search.log, find_alternatives(halved, search.goal).log)))
    )
    assert held_out_sets(text) == {"2,000"}
    assert text.count("Held out: accuracy") == 1


def test_the_slides_suggest_the_dashboards_own_preset(today):
    strict = today.with_settings(min_ratio=0.95)
    *_, last_preset, simplest = suggestions(strict)
    assert last_preset.decides_as(preset(strict, Aim.FOUR_FIFTHS))
    assert simplest.name == "Single cut-off moved"

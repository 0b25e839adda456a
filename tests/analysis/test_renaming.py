import pandas as pd
import pytest

from fairdash.analysis.renaming import renamed
from fairdash.analysis.saved import Saved
from fairdash.api.opening import analysis_of
from fairdash.condition import Condition
from fairdash.data.naming import as_words
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.findings import headline, which_analysis
from fairdash.ui.state import demo_analysis
from tests.reports.documents.samples import compas, policy


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("property_value_std", "property value std"),
        ("debtToIncome", "debt to income"),
        ("FICO", "FICO"),
        ("_", "_"),
    ],
)
def test_a_column_reads_as_words(column, words):
    assert as_words(column) == words


def test_renaming_keeps_the_figures_the_reference_and_the_thresholds_by_group():
    before = compas(reference="Caucasian")
    before = before.adopting(before.rethresholded(policy(before, (4, 6))))
    after = renamed(before, {("race", "Caucasian"): " Unknown "}, {"race": "recorded race"})
    assert after.audit.chosen_reference == "Unknown"
    assert after.audit.group("Unknown").counted
    assert [group.rates for group in after.audit.groups] == [group.rates for group in before.audit.groups]
    assert "Groups by recorded race" in which_analysis(after)
    assert Saved.from_json(Saved.of(after).to_json()).settings == after.settings
    text = to_markdown(memo(after)).split("## Record")[0]
    assert ("Unknown" in text, "Caucasian" in text) == (True, False)

    back = renamed(after, {("race", "Caucasian"): ""}, {"race": ""})
    assert back.settings == before.settings


def test_two_groups_given_one_name_are_not_merged():
    audit = compas(rename_group={"race": {"Asian": "Rest", "other": "Rest"}}).audit
    assert [(group.name, group.n) for group in audit.groups if "Rest" in group.name] == [
        ("Rest", 32),
        ("Rest (2)", 377),
    ]


def test_a_blank_and_a_code_can_be_named():
    frame = pd.DataFrame({"is_vet": [1, 0, None, 1], "hired": [1, 0, 1, 1]})
    names = {"rename": {"IS_VET": "veteran"}, "rename_group": {"is_vet": {"": "Did not say", 1: "Veterans"}}}
    analysis = analysis_of(frame, protected="is_vet", prediction="hired", confirm="is_vet", **names)
    assert analysis.tally.names == ("veteran 0", "Veterans", "Did not say")


@pytest.mark.slow
def test_the_model_is_not_trained_again_and_its_parts_take_the_names():
    before = demo_analysis("hiring")
    after = before.with_settings(rename={"graduation_year": "year of degree"})
    assert after.scorer is before.scorer
    text = to_markdown(memo(after)).split("## Record")[0]
    assert ("| year of degree |" in text, "graduation" in text) == (True, False)


def test_a_subgroup_is_named_for_a_sentence():
    rule = {"women": (Condition(column="sex", values=("Female",)),)}
    assert "in “the subgroup”" in headline(compas(protected=("women",), subgroups=rule).audit)

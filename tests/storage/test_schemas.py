"""A field may be renamed freely, but one that is added needs a place in its file, or saving would lose it."""

from dataclasses import fields
from typing import get_args

import pytest

from fairdash.analysis.candidate import Candidate, ScoreColumn
from fairdash.analysis.search_log import Method, SearchLog, Tried
from fairdash.condition import Condition
from fairdash.goal import AttributeUse, Goal, Limits
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.blanked import Blanked
from fairdash.models.builtin import TrainedModel
from fairdash.models.corrected import Corrected
from fairdash.models.encoding import Amount, Category
from fairdash.models.sources import ColumnScores, ModelScores, Thresholded
from fairdash.models.specimen import Specimen
from fairdash.policy import Policy
from fairdash.settings import Costs, Wording
from fairdash.storage import parts
from fairdash.storage.analysis import candidate, search
from fairdash.storage.models import network, wrapping
from fairdash.storage.models.builtin import StoredBuiltin
from fairdash.storage.policy import StoredPolicy, StoredSpecimen

SCHEMAS = {
    Condition: parts.StoredCondition,
    Costs: parts.StoredCosts,
    Limits: parts.StoredLimits,
    Wording: parts.StoredWording,
    Goal: parts.StoredGoal,
    ScoreColumn: candidate.StoredColumn,
    Tried: search.StoredAlternative,
    SearchLog: search.StoredSearch,
    PolicyFile: StoredPolicy,
    Specimen: StoredSpecimen,
    Amount: network._Amount,
    Category: network._Category,
    Blanked: wrapping.StoredRefitted,
    Corrected: wrapping.StoredCorrected,
    Thresholded: wrapping.StoredThresholded,
    ColumnScores: wrapping._ColumnScores,
    ModelScores: wrapping._ModelScores,
}


@pytest.mark.parametrize("kind", SCHEMAS)
def test_every_field_has_a_place(kind):
    assert len(fields(kind)) == len(SCHEMAS[kind].model_fields)


def test_every_field_of_a_built_in_model_has_a_place():
    assert len(TrainedModel.model_fields) == len(StoredBuiltin.model_fields)


def test_every_field_of_a_candidate_has_a_place():
    # Its policy is spread out, with two marks for its kind and the top as a threshold.
    # Its scorer is a column or a model.
    of_policies = {one.name for kind in get_args(Policy) for one in fields(kind)} - {"top"}
    assert len(fields(Candidate)) + len(of_policies) + 2 == len(candidate.StoredCandidate.model_fields)


def test_every_method_and_use_of_a_search_can_be_stored():
    assert (set(Method), set(AttributeUse)) == (set(get_args(search.Method)), set(get_args(search.Use)))

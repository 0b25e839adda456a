import numpy as np
import pandas as pd

from benchmarks.applications import STAGES, synthetic_applications
from fairdash.api.opening import analysis_of
from fairdash.diagnosis.levels import levels_of
from fairdash.diagnosis.subgroups.plan import searchable_columns


def test_a_cut_has_few_digits_and_parts_the_same_values():
    values = pd.Series([-0.3, -0.150902621404863, 0.29, 0.290001, 2])
    levels = levels_of(values, np.ones(5), most=10)
    assert levels.cuts == (-0.151, 0.29, 0.290001, 2)
    assert levels.codes.tolist() == [0, 1, 2, 3, 4]


def test_a_funnels_own_stages_are_not_searched_for_subgroups():
    people = synthetic_applications(600, months=2).drop(columns=["score", "succeeded"])
    analysis = analysis_of(people, protected="sex", stage=list(STAGES))
    assert {"department", *STAGES} & {*searchable_columns(analysis)} == {"department"}

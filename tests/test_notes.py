import pickle

import pandas as pd
import pytest

import fairdash
from fairdash.criteria import Criterion
from fairdash.metrics.cautions import cautions_of
from fairdash.notes import Kind, Note, by_severity, with_flags


def test_a_note_keeps_its_kind_and_flag_on_the_way_to_a_job():
    note = pickle.loads(pickle.dumps(Note(Kind.LEFT_OUT, "Cut them.", "bins")))
    assert (note, note.kind, with_flags([note])) == ("Cut them.", Kind.LEFT_OUT, ("Cut them (--bins).",))


def test_the_most_severe_comes_first_and_each_once():
    few, wrong = Note(Kind.UNCERTAIN, "Few."), Note(Kind.CONTEXT, "Wrong.")
    assert by_severity(["Plain.", few, wrong, few]) == ("Wrong.", "Few.", "Plain.")


def test_flags_are_named_in_warnings_and_not_on_screens():
    result = fairdash.audit(pd.DataFrame({"age": range(20, 70), "s": 0.6}), protected="age", score="s")
    assert ["--bins" in " ".join(notes) for notes in (result.warnings, cautions_of(result))] == [True, False]


@pytest.mark.parametrize(("name", "remedy"), [("parity", None), ("calibration", "retraining")])
def test_an_unknown_criterion_is_an_error(name, remedy):
    with pytest.raises(fairdash.InputError, match="equalized_odds"):
        Criterion.named(name, purpose=remedy)

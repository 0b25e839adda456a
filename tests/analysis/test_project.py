import io
import json
import pickle
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from fairdash.analysis.analysis import analyse
from fairdash.analysis.comparison import compare
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.rivals import rival_candidate
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.data.hiring import make_hiring
from fairdash.data.reading import limits
from fairdash.errors import InputError
from fairdash.models.loading import as_model
from fairdash.notes import Kind, Note
from fairdash.policy import ThresholdPolicy
from fairdash.settings import Settings

SETTINGS = Settings(protected=("age_bracket",), label="hired", drop=("qualified",), builtin=Builtin.LOGISTIC)


def worked_on():
    """Synthetic applicants under a built-in model, with a network and a threshold pinned."""
    analysis = analyse(Source("applicants.csv", make_hiring(300), notes=("A note from reading.",)), SETTINGS)
    analysis = analysis.pinning(rival_candidate(analysis, Builtin.NETWORK)).with_policy(
        ThresholdPolicy.single(0.6)
    )
    return replace(analysis.pinning(analysis.current), card={"name": "Screening"})


@pytest.fixture(scope="module")
def stored(fixtures):
    return (fixtures / "project-v1.fairdash-project").read_bytes()


def with_member(content, name, member):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for known in old.namelist():
            new.writestr(known, member if known == name else old.read(known))
    return changed.getvalue()


def test_the_version_1_file_opens_whole_and_says_what_it_holds(stored):
    analysis = read_project(stored, "work").open()
    rows, comparison = analysis.audited_rows, compare(analysis, analysis.pinned)
    selected = analysis.model.predict_proba(rows.frame)[:, 1] >= 0.6
    assert (len(rows), analysis.audit.overall["selection_rate"].hits) == (90, selected.sum())
    assert [effect.candidate.name for effect in comparison.effects] == ["Neural network", "Threshold 0.6"]
    assert comparison.effects[0].new.held_out
    assert (analysis.card, analysis.source.notes) == ({"name": "Screening"}, ("A note from reading.",))
    assert (
        "rows of the people" in json.loads(zipfile.ZipFile(io.BytesIO(stored)).read("project.json"))["notice"]
    )


def test_notes_come_back_with_their_columns(stored):
    (old,) = read_project(stored, "work").source.notes
    assert (old.kind, old.columns) == (Kind.ASSUMED, ())
    notes = (Note(Kind.CONTEXT, "Read as numbers.", "decimal", ["interview"]), "A plain sentence.")
    analysis = analyse(Source("a.csv", make_hiring(300), notes=notes), SETTINGS)
    assert [
        (note, note.kind, note.options, note.columns)
        for note in read_project(project_bytes(analysis), "work").source.notes
    ] == [
        ("Read as numbers.", Kind.CONTEXT, ("decimal",), ("interview",)),
        ("A plain sentence.", Kind.ASSUMED, (), ()),
    ]


def test_a_loaded_model_and_a_test_table_come_back():
    frame, columns = make_hiring(300), ["interview", "work_sample"]
    model = as_model(LogisticRegression().fit(frame[columns], frame["hired"]))
    analysis = analyse(Source("a.csv", frame, make_hiring(100, seed=1), model), SETTINGS)
    assert (
        read_project(project_bytes(analysis), "work").open().full_audit.to_dict()
        == analysis.full_audit.to_dict()
    )
    with pytest.raises(InputError, match="only be saved as program code"):
        project_bytes(analysis.pinning(analysis.candidate(as_model(lambda rows: rows["interview"] / 10))))


@pytest.mark.slow
def test_another_seed_on_the_command_line_holds_nobody_out_of_a_stored_model(cli, stored, tmp_path):
    analysis = read_project(stored, "work").open()
    path = tmp_path / "work.fairdash-project"
    path.write_bytes(project_bytes(analysis.trying(analysis.pinned[0])))
    assert "held-out" in cli("audit", path, "--json").json["basis"]
    cli("report", path, "--seed", 1, "--output", tmp_path / "card.md")
    assert "“Neural network” is out of date" in (tmp_path / "card.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "member", "message"),
    [
        ("table.parquet", b"not a table", "damaged"),
        ("models/0.fairdash", pickle.dumps(print), "damaged"),
        ("project.json", b'{"format": "fairdash project", "version": 3}', "Upgrade"),
    ],
    ids=["table", "pickle", "newer"],
)
def test_a_faulty_project_is_refused(stored, name, member, message):
    with pytest.raises(InputError, match=message):
        read_project(with_member(stored, name, member), "work")


def test_a_project_has_the_limits_of_an_upload(stored, monkeypatch):
    with pytest.raises(InputError, match="damaged"):
        read_project(stored[:500], "work")
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read_project(with_member(stored, "table.parquet", bytes(2 * limits.MEGABYTE)), "work")
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    with pytest.raises(InputError, match="columns, and the limit"):
        read_project(stored, "work")


def member_of(content, name):
    return zipfile.ZipFile(io.BytesIO(content)).read(name)


@pytest.mark.slow
def test_a_seed_edited_in_the_file_trains_the_model_again():
    analysis = worked_on().trying(None)
    content = project_bytes(analysis)
    edited = json.loads(member_of(content, "analysis.json"))
    edited["settings"]["seed"] = 1
    opened = read_project(with_member(content, "analysis.json", json.dumps(edited)), "work").open()
    afresh = analyse(analysis.source, replace(SETTINGS, seed=1))
    assert opened.model.outputs == afresh.model.outputs != analysis.model.outputs
    assert "trained on other people" in opened.out_of_date(opened.pinned[0])


@pytest.mark.slow
@pytest.mark.parametrize("outcomes_stay_in_place", [False, True])
def test_a_table_reordered_in_the_file_is_held_out_of_no_stored_model(outcomes_stay_in_place):
    analysis = worked_on().trying(None)
    frame = analysis.source.frame
    order = frame.index[::-1]
    if outcomes_stay_in_place:
        order = frame.index.to_series().groupby(frame["hired"]).transform(lambda rows: rows.to_numpy()[::-1])
    moved = frame.loc[order].reset_index(drop=True)
    content = with_member(project_bytes(analysis), "table.parquet", moved.to_parquet())
    opened = read_project(content, "work").open()
    afresh = analyse(Source("applicants.csv", moved), SETTINGS)
    assert opened.model.outputs == afresh.model.outputs != analysis.model.outputs
    assert "trained on other people" in opened.out_of_date(opened.pinned[0])
    assert "data differs" in opened.source.notes[0]


def test_a_table_whose_types_change_in_parquet_is_still_the_saved_one():
    frame = make_hiring(300).assign(office=pd.Categorical([1, 2, 3] * 100))
    analysis = analyse(Source("a.csv", frame), replace(SETTINGS, drop=("qualified", "office")))
    project = read_project(project_bytes(analysis), "work")
    assert project.source.fingerprint != analysis.source.fingerprint
    assert project.open().model is project.trained


@pytest.mark.slow
def test_a_flipped_bit_is_refused_or_changes_nothing():
    frame = pd.DataFrame({"sex": ["F", "M"] * 20, "hired": [0, 1, 1, 1] * 10})
    settings = Settings(protected=("sex",), prediction="hired")
    content = project_bytes(analyse(Source("a.csv", frame, frame[:30]), settings))
    # Checksums cover the members' content, and nothing covers the directory at the end.
    for position in range(content.index(b"PK\x01\x02"), len(content)):
        damaged = bytearray(content)
        damaged[position] ^= 1 << position % 8
        try:
            project = read_project(bytes(damaged), "work")
        except InputError:
            continue
        assert (len(project.source.frame), len(project.source.test)) == (40, 30)

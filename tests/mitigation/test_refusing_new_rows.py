"""A policy refuses the rows and scores that it is not meant for, and takes all others."""

import json

import numpy as np
import pandas as pd
import pytest
import skl2onnx
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import fairdash
from fairdash import InputError
from fairdash.analysis.project import project_bytes, read_project
from fairdash.api.opening import analysis_of
from fairdash.condition import Condition
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.corrected import Corrected
from fairdash.models.scoring import BATCH_ROWS
from fairdash.models.sources import ColumnScores
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.storage.models import load_model

RANDOM, SIZE = np.random.default_rng(0), 1_000
CHANCE = RANDOM.random(SIZE).clip(0.001, 0.999)
PEOPLE = pd.DataFrame(
    {
        "g": RANDOM.choice(["a", "b"], SIZE),
        "region": RANDOM.choice(["North", "South"], SIZE),
        "applied": RANDOM.choice(["2023-05-02", "2024-05-02"], SIZE),
        "income": 50 + 40 * CHANCE + RANDOM.normal(size=SIZE),
        "debt": RANDOM.normal(20, 5, SIZE),
        "s": CHANCE,
        "y": (RANDOM.random(SIZE) < CHANCE).astype(int),
    }
)
INPUTS = PEOPLE[["income", "debt"]]
ROLES = {"protected": "g", "label": "y", "adverse": False}
SCALES = {
    "0 to 1": CHANCE,
    "0 to 100": 100 * CHANCE,
    "0 to 1000": 1000 * CHANCE,
    "300 to 850": 300 + 550 * CHANCE,
    "log-odds": np.log(CHANCE / (1 - CHANCE)),
}
BY_GROUP = ThresholdPolicy(((("a",), Rule((0.4,))), (("b",), Rule((0.6,)))))


def saved(analysis):
    return PolicyFile.from_json(PolicyFile.of(analysis).to_json())


def policy_on(scores):
    return saved(analysis_of(PEOPLE.assign(s=scores), score="s", threshold=np.median(scores), **ROLES))


@pytest.mark.parametrize("fitted", SCALES)
def test_scores_of_another_scale(fitted):
    policy = policy_on(SCALES[fitted])
    # Scores from 300 to 850 are ordinary ones from 0 to 1000.
    for other in SCALES.keys() - {fitted} - ({"300 to 850"} if fitted == "0 to 1000" else set()):
        with pytest.raises(InputError, match=r"were set on scores from .* Put the scores on that scale"):
            policy.apply(PEOPLE.assign(s=SCALES[other]).head(50))


@pytest.mark.slow
@pytest.mark.parametrize("scale", SCALES)
def test_small_and_lopsided_batches_of_ordinary_scores(scale):
    policy, rows = policy_on(SCALES[scale]), PEOPLE.assign(s=SCALES[scale])
    batches = [rows[start : start + size] for size in (1, 3) for start in range(0, 60, size)]
    for batch in (*batches, rows.nsmallest(1, "s"), rows.nsmallest(200, "s"), rows.nlargest(20, "s")):
        assert policy.apply(batch).decision.tolist() == (batch.s >= rows.s.median()).tolist()


def test_the_tail_of_a_skewed_score_is_decided_and_a_mixture_of_scales_refused():
    policy = policy_on(np.exp(SCALES["log-odds"]))
    with pytest.warns(UserWarning, match="far outside that in 2 rows"):
        assert policy.apply(pd.DataFrame({"s": [0.5] * 998 + [5e3, 9e3]})).decision.sum() == 2
    with pytest.raises(InputError, match=r"in 3 rows \(first 40 in data row 71\)"):
        policy_on(CHANCE).apply(pd.DataFrame({"s": [0.5] * 70 + [40, 70, 90]}))


def test_a_released_policy_and_a_model_file_check_the_scale_too(fixtures, tmp_path):
    loans = pd.read_csv(fixtures / "loans.csv")
    points = loans.assign(score=loans.points)
    with pytest.raises(InputError, match="on that scale"):
        fairdash.load_policy(fixtures / "policy-v1-loans.json").apply(points)
    guesser = load_model(fixtures / "corrected-v1-loans.fairdash").guesser
    weights = load_model(fixtures / "corrected-v1-loans.fairdash").weights
    corrected = Corrected("c", ColumnScores("score"), (0, 1), (0, 1), guesser, weights, 0, ("no", "yes"), 0.5)
    for model in (Decider(corrected), fairdash.load_model(fixtures / "thresholded-v1-by-group.fairdash")):
        with pytest.raises(InputError, match="on that scale"):
            model.predict(points)
        with pytest.raises(InputError, match="on that scale"):
            fairdash.audit(points, model=model, protected="sex")


@pytest.mark.slow
def test_a_model_is_known_by_its_scores_and_not_by_its_name(cli, tmp_path):
    model, data, policy = (tmp_path / name for name in ("model.skops", "d.csv", "p.json"))
    fitted = LogisticRegression().fit(INPUTS, PEOPLE.y)
    skops.io.dump(fitted, model)
    PEOPLE.to_csv(data, index=False)
    PolicyFile.of(analysis_of(PEOPLE, model=model, **ROLES).with_policy(BY_GROUP)).save(policy)
    expected = fitted.predict_proba(INPUTS)[:, 1] >= PEOPLE.g.map({"a": 0.4, "b": 0.6})

    skops.io.dump(fitted, tmp_path / "renamed.skops", compression=8)
    graph = skl2onnx.to_onnx(fitted, INPUTS.to_numpy("float32"))
    (tmp_path / "converted.onnx").write_bytes(graph.SerializeToString())
    for same in (tmp_path / "renamed.skops", tmp_path / "converted.onnx", fitted):
        assert fairdash.load_policy(policy).apply(PEOPLE, model=same).decision.tolist() == expected.tolist()

    for other in (INPUTS[:700], PEOPLE[["s"]]):
        skops.io.dump(LogisticRegression().fit(other, PEOPLE.y[: len(other)]), model)
        ran = cli("apply", data, "--policy", policy, "--model", model, "--output", tmp_path / "out.csv")
        assert (ran.status, "the one given is another" in ran.err) == (2, True)
    assert not (tmp_path / "out.csv").exists()


def test_the_rows_by_which_a_model_is_known_are_nobody():
    people = PEOPLE.assign(
        note=[f"secret {row}" for row in range(SIZE)],
        day=pd.Timestamp("2020-01-02") + pd.to_timedelta(np.arange(SIZE), "D"),
        city=["Tiny"] + ["Big"] * (SIZE - 1),
    )
    features = ["income", "note", "day", "city"]
    policy = saved(analysis_of(people, builtin="logistic", feature=features, **ROLES))
    rows = policy.specimen.rows
    assert not rows.income.isin(people.income).any()
    assert (set(rows.note), set(rows.city), set(rows.day.dt.day)) == ({"other"}, {"Big"}, {1})


def filtered(how):
    roles = ROLES | {"score": "s", "threshold": 0.5}
    if how == "where":
        return analysis_of(PEOPLE, where="region=North", **roles).with_policy(BY_GROUP)
    focused = analysis_of(PEOPLE, **roles).with_settings(focus=(Condition.parse("region=North"),))
    cleared = focused.with_policy(BY_GROUP).with_settings(focus=())
    return read_project(project_bytes(cleared), "project").open()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["where", "the page's filter, since cleared"])
def test_rows_outside_the_filter(how):
    analysis, north = filtered(how), PEOPLE[PEOPLE.region == "North"]
    model, row = Decider.of(analysis, analysis.current), (PEOPLE.region == "South").argmax() + 1
    expected = (north.s >= north.g.map({"a": 0.4, "b": 0.6})).tolist()
    for decide in (lambda rows: saved(analysis).apply(rows).decision, model.predict):
        assert decide(north).tolist() == expected
        with pytest.raises(
            InputError, match=f'where region is North, but "region" has "South" in data row {row} '
        ):
            decide(PEOPLE)
        with pytest.raises(InputError, match='lacks "region"'):
            decide(north.drop(columns="region"))
    with pytest.raises(InputError, match="fitted only on rows where"):
        fairdash.audit(PEOPLE, model=model, **ROLES)
    audit = fairdash.audit(PEOPLE, model=model, where="region=North", **ROLES)
    assert audit.overall["selection_rate"].hits == sum(expected)
    # The cut-off in use was not made for those people alone.
    assert len(Decider.of(analysis, analysis.baseline).predict(PEOPLE)) == SIZE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("where", "kept"),
    [("region!=South", True), ("born<2024-01-01", True), ("applied<2024-01-01", False), ("y!=", False)],
)
def test_a_filter_on_the_records_does_not_bind_new_people(where, kept):
    people = PEOPLE.assign(born=PEOPLE.applied)
    policy = fairdash.optimize(people, score="s", criterion="equal_opportunity", where=where, **ROLES).policy
    assert len(policy.where) == kept


def test_a_lottery_needs_an_id_only_for_a_row_alone(fixtures):
    policy = fairdash.load_policy(fixtures / "policy-v1-loans.json")
    men = pd.DataFrame({"person": range(40), "sex": "male", "age": 30, "score": 0.9})
    with pytest.raises(InputError, match=r"decided by lottery.*id="):
        policy.apply(men[:1].drop(columns="person"))
    with pytest.raises(InputError, match='"person" has no value in data row 1'):
        policy.apply(men[:1].assign(person=None), id="person")
    alone = [policy.apply(men[row : row + 1], id="person").decision.item() for row in range(40)]
    assert alone == policy.apply(men, id="person").decision.tolist()
    assert set(alone) == set(policy.apply(men.drop(columns="person")).decision) == {0, 1}
    assert policy.apply(men[:1].assign(sex="female")).decision.item() == 1


def test_the_version_3_file_keeps_its_filter_its_scale_and_its_model(fixtures):
    path, loans = fixtures / "policy-v3-model.json", pd.read_csv(fixtures / "loans.csv")
    policy, online = fairdash.load_policy(path), loans[loans.channel == "online"]
    assert policy.to_dict() == json.loads(path.read_bytes())
    assert policy.apply(online, model=fixtures / "imported-v1-loans.fairdash").decision.nunique() == 2
    with pytest.raises(InputError, match="is another"):
        policy.apply(online, model=fixtures / "built-in-v1-loans.fairdash")
    with pytest.raises(InputError, match="fitted only on rows where channel is online"):
        policy.apply(loans, model=fixtures / "imported-v1-loans.fairdash")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value", "found"),
    [("debt", None, "no value"), ("debt", "lots", '"lots"'), ("region", "Mars", '"Mars"')],
)
@pytest.mark.parametrize(("size", "row"), [(40, 1), (40, 23), (BATCH_ROWS + 40, BATCH_ROWS + 7)])
def test_the_cell_that_another_librarys_model_cannot_take_is_named(name, value, found, size, row):
    encoding = make_column_transformer((OneHotEncoder(), ["region"]), ("passthrough", list(INPUTS)))
    model = make_pipeline(encoding, LogisticRegression()).fit(PEOPLE[["region", *INPUTS]], PEOPLE.y)
    analysis = analysis_of(PEOPLE, model=model, threshold=0.4, **ROLES)
    rows = PEOPLE.sample(size, replace=True, random_state=0, ignore_index=True)
    rows[name] = [value if place == row else old for place, old in enumerate(rows[name], 1)]
    with pytest.raises(InputError, match=f'Data row {row} has {found} in "{name}"'):
        Decider.of(analysis, analysis.baseline).decide(rows)


def test_the_commands_name_the_cell(cli, fixtures, tmp_path):
    skops.io.dump(LogisticRegression().fit(INPUTS, PEOPLE.y), tmp_path / "m.skops")
    PEOPLE[:1].assign(debt=None).to_csv(tmp_path / "one.csv", index=False)
    ran = cli("score", tmp_path / "one.csv", "--model", tmp_path / "m.skops", "--output", tmp_path / "o.csv")
    assert 'Data row 1 has no value in "debt"' in ran.err
    many = pd.read_csv(fixtures / "loans.csv").sample(BATCH_ROWS + 9, replace=True, random_state=0)
    many.assign(debt=[*many.debt[:-1], "lots"]).to_csv(tmp_path / "many.csv", index=False)
    model = fixtures / "corrected-v1-loans.fairdash"
    ran = cli("score", tmp_path / "many.csv", "--model", model, "--output", tmp_path / "o.csv")
    assert f'"debt" has "lots" in data row {BATCH_ROWS + 9}' in ran.err


def test_a_network_trained_under_a_filter_keeps_it(fixtures, tmp_path):
    loans = pd.read_csv(fixtures / "loans.csv")
    analysis = analysis_of(loans, protected="sex", label="repaid", score="score", where="channel=online")
    network = analysis.candidate(load_model(fixtures / "network-v1-loans.fairdash"), trained_here=True)
    Decider.of(analysis, network).save(tmp_path / "m.fairdash")
    with pytest.raises(InputError, match="where channel is online"):
        fairdash.score(loans, model=tmp_path / "m.fairdash")

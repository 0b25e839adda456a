"""Rankings, from the Python interface and the commands."""

from math import log2

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import fairdash
from benchmarks.rankings import errors, vacancies
from fairdash.analysis.comparison import effect_of
from fairdash.analysis.saved import Saved
from fairdash.api.audit import analysis_of
from fairdash.data.ranking import guess_list, looks_like_rank
from fairdash.errors import InputError
from fairdash.metrics.ranking import Along
from fairdash.policy import TopPolicy
from fairdash.reports.tables import decisions_table
from fairdash.settings import Condition

RANKS = {"protected": "sex", "score": "rank", "lower_is_better": True}
FLAGS = ("--protected", "sex", "--score", "rank", "--lower-is-better", "--list", "vacancy", "--top", 3)


def table(sexes, ranks, **more):
    return pd.DataFrame({"sex": list(sexes), "rank": ranks, **more})


def figures(audit, name="selection_rate"):
    return [group[name]["value"] for group in audit.to_dict()["groups"]]


def seen(*places):
    return sum(1 / log2(place + 1) for place in places)


def said(audit, words):
    return any(words in warning for warning in audit.warnings)


@pytest.fixture(scope="module")
def pool():
    return vacancies(30, 12, penalty=2)


@pytest.fixture
def csv(pool, tmp_path):
    pool.to_csv(tmp_path / "pool.csv", index=False)
    return tmp_path / "pool.csv"


def test_the_top_and_exposure_by_hand_with_someone_not_ranked():
    audit = fairdash.audit(table("MMFMFF", [1, 2, 3, 4, 5, None]), **RANKS, top=3)
    assert figures(audit) == pytest.approx([1 / 3, 2 / 3])
    assert figures(audit, "exposure") == pytest.approx([seen(3, 5) / 3, seen(1, 2, 4) / 3])
    assert (audit.to_dict()["top"], audit.to_dict()["threshold"], audit.people) == (3, None, 6)
    assert figures(audit.at(1_000)) == pytest.approx([2 / 3, 1])
    assert said(audit, "not ranked")
    along = Along.of(audit.tally)
    assert along.share[0] == pytest.approx([0, 0, 1 / 3, 1 / 4, 2 / 5])
    assert along.pool == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0]])
def test_a_tie_at_the_cut_is_taken_whole_and_shares_its_exposure(order):
    frame = table("MFMF", [9.5, 7.5, 7.5, 1.5]).iloc[order]
    audit = fairdash.audit(frame, protected="sex", score="rank", top=2)
    assert figures(audit) == [0.5, 1]
    assert figures(audit, "exposure") == pytest.approx([(seen(2, 3) / 2 + seen(n)) / 2 for n in (4, 1)])
    assert said(audit, "1 person more than the top 2")


def test_people_are_ranked_within_their_own_list():
    frame = table("MFFMFM", [90, 80, 70, 3, 2, 1], job=list("aaabbb"))
    audit = fairdash.audit(frame, protected="sex", score="rank", top=1, list="JOB", confirm="rank")
    assert figures(audit) == pytest.approx([0, 2 / 3])
    assert figures(audit, "exposure") == pytest.approx([seen(2, 3, 2) / 3, seen(1, 1, 3) / 3])


def test_counts_are_repeated_rows_even_far_down_a_list():
    frame = table("MFMF", [1, 2, 3, 4], n=[2, 3, 30_000, 20_000])
    counted = fairdash.audit(frame, **RANKS, count="n", top=4, confirm="rank")
    repeated = fairdash.audit(
        frame.loc[frame.index.repeat(frame["n"]), ["sex", "rank"]], **RANKS, top=4, confirm="rank"
    )
    women = seen(3, 4, 5, *range(30_006, 50_006)) / 20_003
    assert figures(counted, "exposure")[0] == pytest.approx(women, rel=1e-9)
    pd.testing.assert_frame_equal(counted.to_frame(), repeated.to_frame())


def test_weights_weigh_the_figures_and_take_no_places():
    audit = fairdash.audit(table("FMFM", [1, 2, 3, 4], w=[3, 1, 1, 1]), **RANKS, weight="w", top=2)
    assert figures(audit) == [0.75, 0.5]
    assert figures(audit, "exposure")[0] == pytest.approx((3 * seen(1) + seen(3)) / 4)


def test_people_without_an_outcome_keep_their_places():
    frame = table("MFMF", [1, 2, 3, 4], good=[None, 1, 0, 0])
    audit = fairdash.audit(frame, **RANKS, label="good", top=2)
    assert figures(audit) == [0.5, 0.5]
    assert figures(audit, "exposure")[1] == pytest.approx(seen(1, 3) / 2)


def test_lower_is_better_alone_selects_at_or_below_the_threshold():
    frame = table("MFMFMF", [0.1, 0.2, 0.3, 0.3, 0.7, 0.9])
    audit = fairdash.audit(frame, **RANKS, threshold=0.3)
    assert (figures(audit), audit.to_dict()["threshold"]) == (pytest.approx([2 / 3, 2 / 3]), 0.3)
    assert figures(fairdash.audit(frame, **RANKS, threshold=0.05)) == [0, 0]
    with pytest.raises(InputError, match="How many people are selected"):
        fairdash.audit(frame, **RANKS)
    assert said(fairdash.audit(frame, **RANKS, explore=True), "Top 3 is only a place to start from")


def test_an_engine_gives_what_pandas_gives(pool):
    options = {**RANKS, "top": 3, "list": "vacancy", "label": "qualified"}
    ours, theirs = (fairdash.audit(frame, **options).to_frame() for frame in (pool, duckdb.from_df(pool)))
    pd.testing.assert_frame_equal(ours, theirs)


def test_a_model_trained_here_ranks_its_held_out_people_among_everyone():
    frame = vacancies(1, 400).assign(sign=lambda rows: -rows["rank"])
    roles = {"protected": "sex", "label": "qualified", "builtin": "logistic", "feature": "sign"}
    analysis = analysis_of(frame, **roles, top=40)
    assert (
        analysis.audit.overall["selection_rate"].hits
        == (analysis.held_out_rows.frame["rank"] <= 40).sum()
        < 40
    )
    assert decisions_table(analysis)["place"].tolist() == frame["rank"].tolist()


def test_trying_a_top_leaves_the_baseline_until_it_is_adopted_and_all_is_saved(pool):
    analysis = analysis_of(pool, **RANKS, top=3, list="vacancy").with_policy(TopPolicy(5))
    assert effect_of(analysis, analysis.current).gained == 60
    reopened = Saved.from_json(Saved.of(analysis).to_json()).open(analysis.source)
    assert (reopened.baseline.policy.top, reopened.full_audit.to_dict()) == (3, analysis.full_audit.to_dict())
    adopted = analysis.adopting(analysis.current)
    assert (adopted.settings.top, adopted.settings.threshold, adopted.pinned[0].policy.top) == (5, None, 3)
    cut = adopted.with_settings(top=None, list_by=None, lower_is_better=False, threshold=5, confirm=("rank",))
    assert all(cut.out_of_date(one) for one in cut.pinned)


def test_a_focus_keeps_everyones_place(pool):
    analysis = analysis_of(pool, **RANKS, top=3, list="vacancy")
    narrowed = analysis.with_settings(focus=(Condition(column="qualified", values=("0",)),))
    assert narrowed.audit.overall["selection_rate"].hits == len(pool.query("rank <= 3 and qualified == 0"))


@pytest.mark.slow
def test_lists_with_tastes_of_their_own_do_not_make_a_false_gap():
    by_list, by_person, _ = errors(30, 60, 12, 0.5, 1.5, runs=40)
    assert by_list <= 0.05 < 0.2 < by_person


def test_controls_are_clustered_by_list():
    frame = vacancies(200, 12, taste=2)
    audit = fairdash.audit(frame, **RANKS, top=4, list="vacancy", control="qualified", reference="male")
    terms = sm.add_constant(frame[["qualified"]].assign(woman=(frame["sex"] == "female") * 1.0))
    lists = {"groups": pd.factorize(frame["vacancy"])[0]}
    fit = sm.Logit(frame["rank"] <= 4, terms).fit(disp=0, cov_type="cluster", cov_kwds=lists)
    odds = audit.to_dict()["controlled"][0]["odds_ratio"]
    assert [odds["low"], odds["high"]] == pytest.approx(
        np.exp(fit.conf_int().loc["woman"]).tolist(), rel=0.01
    )


@pytest.mark.parametrize(
    ("name", "values", "rank"),
    [
        ("final_rank", [1, 2, 2, 4], True),
        ("x", range(1, 21), True),
        ("decile_score", range(1, 11), False),
        ("percentile_rank", [10, 55, 99], False),
        ("position", ["cook", "clerk"], False),
        ("rank", [0.2, 0.7], False),
    ],
)
def test_what_looks_like_a_rank(name, values, rank):
    assert looks_like_rank(pd.Series(values, name=name)) == rank


def test_lists_are_found_by_their_values(pool):
    assert guess_list(pool.rename(columns={"vacancy": "x"}), "rank") == "x"
    assert guess_list(vacancies(1, 50), "rank") is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "rank", "top": 0}, "number of people"),
        ({"score": "rank", "top": 2.5}, "a whole number"),
        ({"score": "rank", "top": 3, "threshold": 2}, "either the threshold"),
        ({"score": "rank", "top": 3, "numeric": True}, "amounts"),
        ({"prediction": "qualified", "top": 3}, "decisions"),
        ({"label": "qualified", "lower_is_better": True}, "Only a column"),
        ({"score": "rank", "lower_is_better": True, "top": 3, "list": "job"}, "job"),
    ],
)
def test_what_cannot_be_ranked_is_refused(pool, options, message):
    with pytest.raises(InputError, match=message):
        fairdash.audit(pool, protected="sex", **options)


def test_the_command_gates_a_ranking_and_asks_about_a_rank_read_as_a_score(cli, csv, pool):
    ran = cli("audit", csv, *FLAGS, "--json")
    exposure = (1 / np.log2(pool["rank"] + 1)).groupby(pool["sex"]).mean()
    assert [group["exposure"]["value"] for group in ran.json["groups"]] == pytest.approx(exposure.tolist())
    assert cli("audit", csv, *FLAGS, "--fail-on", "four_fifths").status == 1
    asked = cli("audit", csv, *FLAGS[:4], "--json")
    assert (asked.status, asked.out, "--lower-is-better" in asked.err) == (2, "", True)


def test_a_saved_ranking_takes_another_top(cli, csv, tmp_path):
    cli("report", csv, *FLAGS, "--kind", "analysis", "--output", tmp_path / "saved.json")
    saved = ("audit", csv, "--config", tmp_path / "saved.json", "--json")
    assert cli(*saved).json["groups"] == cli("audit", csv, *FLAGS, "--json").json["groups"]
    assert (
        cli(*saved, "--top", 5).json["groups"] == cli("audit", csv, *FLAGS[:-1], 5, "--json").json["groups"]
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["card", "brief", "memo", "impact", "ll144"])
def test_every_document_names_the_top(cli, csv, tmp_path, kind):
    assert cli("report", csv, *FLAGS, "--kind", kind, "--output", tmp_path / "out.md").status == 0
    text = (tmp_path / "out.md").read_text("utf-8")
    assert "Top 3 in each vacancy" in text
    assert ("Exposure" in text) == (kind in ("card", "memo"))


@pytest.mark.parametrize("command", ["optimize", "retrain", "alternatives"])
def test_no_threshold_is_fitted_to_a_ranking(cli, csv, command):
    ran = cli(command, csv, *FLAGS, "--label", "qualified", "--criterion", "demographic_parity")
    assert (ran.status, "this is a ranking" in " ".join(ran.err.split())) == (2, True)


def test_moving_the_top_gives_the_notes_of_an_audit_made_there():
    frame = pd.DataFrame({"g": list("ab") * 20, "s": [*range(100, 90, -1), *[50] * 4, *range(26)]})
    at_five, at_eleven = (fairdash.audit(frame, protected="g", score="s", top=top) for top in (5, 11))
    assert any("tie" in warning for warning in at_eleven.warnings)
    assert at_five.at(11).to_dict() == at_eleven.to_dict()
    assert at_eleven.at(5).to_dict() == at_five.to_dict()

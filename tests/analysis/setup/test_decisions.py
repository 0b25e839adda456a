"""No cut-off, model or direction is made up."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from tests.analysis.setup.tables import noise, scored, with_rates


def test_scores_with_no_cut_off_are_asked_about_and_never_cut_at_the_median(on):
    table = on(scored())
    asked = table.asks("--protected sex --score score")
    assert all(option in asked for option in ("--threshold T", "--top K", "--explore"))
    assert table.rates("--protected sex --score score --threshold 85") == {"F": 0.06, "M": 0.25}


def test_the_decision_column_is_offered_before_a_cut_off(on):
    frame = scored()
    asked = on(frame.assign(approved=frame["score"] >= 85)).asks("--protected sex --score score")
    assert asked.index("--prediction approved (in place of --score)") < asked.index("--threshold T")


def test_exploring_gives_figures_but_no_gate_or_legal_table(on, tmp_path):
    table, exploring = on(scored()), "--protected sex --score score --explore"
    assert "No cut-off is in use" in table.json(exploring)["warnings"][0]
    assert "A gate needs" in table.asks(f"{exploring} --fail-on four_fifths")
    for kind in ("impact", "ll144"):
        assert "--threshold T" in table.asks(
            f"{exploring} --kind {kind} --output {tmp_path}/r.html", "report"
        )
    assert not (tmp_path / "r.html").exists()


def test_a_ranking_with_no_number_taken_is_asked(on):
    assert "--top K" in on(scored()).asks("--protected sex --score score --lower-is-better")


def test_scores_from_0_to_1_are_cut_at_a_half_except_in_legal_tables():
    frame = scored().assign(score=lambda rows: rows["score"] / 100)
    for source in ({"score": "score"}, {"model": lambda rows: rows["score"]}):
        assert fairdash.audit(frame, protected="sex", **source).to_dict()["threshold"] == 0.5
        with pytest.raises(fairdash.InputError, match=r"threshold=\.\.\."):
            fairdash.report(frame, kind="impact", protected="sex", **source)


def test_a_functions_scores_on_another_scale_are_asked_about():
    with pytest.raises(fairdash.InputError, match="run from 1 to 99"):
        fairdash.audit(scored(), protected="sex", model=lambda rows: rows["score"])


@pytest.mark.parametrize("kind", ["impact", "ll144"])
def test_scoring_rates_need_no_cut_off(kind):
    report = fairdash.report(scored(), kind=kind, scoring_rate=True, protected="sex", score="score")
    assert "No cut-off" not in str(report.to_dict()["sections"]) + str(report.warnings)


def test_optimizing_with_no_cut_off_starts_from_the_best_single_threshold(on):
    frame = scored(1_000)
    table = on(frame.assign(repaid=frame["score"] >= 70))
    options = "--protected sex --score score --label repaid --criterion demographic_parity"
    result = table.json(options, "optimize")
    assert result["baseline"] == "Best single threshold"
    assert result["before"]["overall"]["accuracy"]["value"] == 1
    assert "Best single threshold" in table.run(options, "optimize").out


def test_an_outcome_alone_is_audited_or_trained_on_only_as_the_user_says(on):
    table = on(with_rates(0.34, 0.68).assign(x=noise(400)))
    asked = table.asks("--protected sex --label hired")
    assert "--prediction hired (in place of --label)" in asked
    assert "--builtin boosting" in asked
    assert table.rates("--protected sex --prediction hired") == {"F": 0.34, "M": 0.68}


def test_a_salary_alone_is_offered_as_an_amount(on):
    table = on(pd.DataFrame({"sex": ["F", "M"] * 100, "salary": 50_000 + 5_000 * noise(200)}))
    assert "--numeric --score salary" in table.asks("--protected sex --label salary")


@pytest.mark.slow
def test_retraining_is_asked_to_train_and_needs_no_question():
    frame = with_rates(0.4, 0.6).assign(x=noise(400))
    result = fairdash.retrain(
        frame, protected="sex", label="hired", criterion="demographic_parity", strength=1, steps=20
    )
    assert result.before.people == 120


def lending(decision="approved", outcome="default"):
    """30% of women and 60% of men have a yes, and every fifth person the outcome."""
    return with_rates(0.3, 0.6, column=decision).assign(**{outcome: [1, 0, 0, 0, 0] * 80})


@pytest.mark.parametrize(("decision", "outcome"), [("approved", "default"), ("genehmigt", "Kreditausfall")])
def test_a_harmful_outcome_never_turns_an_approval_into_a_harm(on, decision, outcome):
    table, roles = (
        on(lending(decision, outcome)),
        f"--protected sex --prediction {decision} --label {outcome}",
    )
    asked = table.asks(roles)
    assert "--positive 0" in asked
    assert "--adverse" not in asked
    result = table.json(f"{roles} --positive 0")
    assert not result["adverse"]
    assert [group["selection_rate"]["value"] for group in result["groups"]] == [0.3, 0.6]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["rejected", "is_denied", "not_hired", "abgelehnt", "refusé", "rechazado", "Terminated"]
)
def test_a_likely_harm_is_asked_about(on, name):
    table = on(with_rates(0.6, 0.3, column=name))
    asked = table.asks(f"--protected sex --prediction {name}")
    assert "--adverse" in asked
    assert "--beneficial" in asked
    ratio = table.json(f"--protected sex --prediction {name} --adverse")["criteria"]["four_fifths"]["ratio"]
    assert ratio == pytest.approx(0.4 / 0.7)


def test_all_open_questions_are_listed_at_once(on):
    frame = lending("x", "repaid").assign(prob_default=lambda rows: 0.7 - 0.5 * rows["repaid"])
    table, roles = on(frame.drop(columns="x")), "--protected sex --score prob_default --label repaid"
    assert "Answer 2 questions" in table.asks(roles)
    assert table.json(f"{roles} --positive 0 --adverse")["overall"]["accuracy"]["value"] == 1


def test_python_spells_the_answers_as_keywords():
    with pytest.raises(fairdash.InputError, match=r"(?s)adverse=True.*adverse=False") as raised:
        fairdash.audit(with_rates(0.6, 0.3, column="rejected"), protected="sex", prediction="rejected")
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(("name", "asked"), [("premium", True), ("interest_rate", True), ("salary", False)])
def test_a_price_is_asked_about_and_pay_is_not(on, name, asked):
    table = on(pd.DataFrame({"sex": ["F", "M"] * 50, name: 500 + 50 * noise(100)}))
    assert ("--adverse" in table.run(f"--protected sex --numeric --score {name}").err) == asked


def test_a_score_that_runs_against_the_outcome_is_asked_about_whatever_the_names(on):
    scores = np.random.default_rng(0).random(400)
    table = on(pd.DataFrame({"g": ["a", "b"] * 200, "s": scores, "y": (scores < 0.5) * 1}))
    assert "--confirm y" in table.asks("--protected g --score s --label y")
    assert table.json("--protected g --score s --label y --confirm y")["overall"]["accuracy"]["value"] == 0


def test_a_prediction_of_the_outcome_follows_its_positive_value(on):
    frame = lending("predicted_default")
    options = "--protected sex --prediction predicted_default --label default --positive 0"
    assert on(frame).rates(options) == {"F": 0.7, "M": 0.4}


def test_an_unnamed_decision_beside_a_positive_no_is_asked_about(on):
    assert "--selected 1" in on(lending("d")).asks(
        "--protected sex --prediction d --label default --positive 0"
    )


@pytest.mark.parametrize(
    ("yes", "answer"), [("yes", "hired:=no"), (1, "hired:=0"), ("X", "hired:=no --recode hired:X=yes")]
)
def test_a_column_of_ticks_and_blanks_is_asked_about(on, yes, answer):
    table = on(with_rates(0.5, 0.1, yes=yes, no=None))
    assert answer.split()[0] in table.asks("--protected sex --prediction hired")
    assert table.rates(f"--protected sex --prediction hired --recode {answer}") == {"F": 0.5, "M": 0.1}


def test_the_undecided_are_counted_apart(on):
    women = ["Hired"] * 40 + ["Rejected"] * 10 + ["Withdrew"] * 30 + ["Pending"] * 20
    table = on(pd.DataFrame({"sex": ["F"] * 100 + ["M"] * 100, "status": women + ["Hired", "Rejected"] * 50}))
    for options in ("", "--selected Hired"):
        assert table.rates(f"--protected sex --prediction status {options}") == {"F": 0.8, "M": 0.5}
    warnings = " ".join(table.json("--protected sex --prediction status")["warnings"])
    assert '30 rows with no final result, being "Withdrew" in "status" (F: 30)' in warnings
    assert table.rates("--protected sex --prediction status --recode status:Withdrew=Rejected")["F"] == 0.5


def test_codes_that_count_as_no_are_listed_and_can_be_left_out(on):
    table = on(pd.DataFrame({"sex": ["F", "M"] * 100, "action": [1, 1, 1, 1, 3, 3, 4, 4, 4, 4] * 20}))
    roles = "--protected sex --prediction action"
    assert "--selected VALUE" in table.asks(roles)
    assert any(
        '"3" and "4" as not selected' in text for text in table.json(f"{roles} --selected 1")["warnings"]
    )
    assert table.rates(f"{roles} --selected 1 --where action!=4") == pytest.approx({"F": 2 / 3, "M": 2 / 3})


@pytest.mark.parametrize(
    ("yes", "no"), [("Y", "N"), ("ja", "nein"), ("Oui", "Non"), ("sí", "no"), ("T", "F")]
)
def test_a_plain_yes_and_no_need_no_option(on, yes, no):
    assert on(with_rates(0.2, 0.4, yes=yes, no=no)).rates("--protected sex --prediction hired") == {
        "F": 0.2,
        "M": 0.4,
    }


def test_spellings_of_yes_are_one_decision(on):
    frame = pd.DataFrame(
        {"sex": ["F"] * 40 + ["M"] * 40, "hired": ["Y", "yes", "1", "N"] * 10 + ["No", "Yes"] * 20}
    )
    assert on(frame).rates("--protected sex --prediction hired") == {"F": 0.75, "M": 0.5}


@pytest.mark.parametrize("name", ["rank", "Platz", "x"])
def test_a_rank_is_never_read_upside_down(on, name):
    frame = pd.DataFrame({"sex": ["M"] * 150 + ["F"] * 150, name: np.arange(1, 301)})
    table, roles = on(frame), f"--protected sex --score {name} --top 75"
    assert "--lower-is-better" in table.asks(roles)
    assert table.rates(f"{roles} --lower-is-better") == {"F": 0, "M": 0.5}


def test_ranks_that_start_again_are_asked_about(on):
    frame = pd.DataFrame(
        {"sex": ["F", "M"] * 100, "rank": [*range(1, 11)] * 20, "post": np.repeat(range(20), 10)}
    )
    assert "--list post" in on(frame).asks("--protected sex --score rank --lower-is-better --top 1")


@pytest.mark.parametrize(
    "roles", ["--score applicant_id --threshold 5000", "--numeric --score pay --label applicant_id"]
)
def test_an_id_as_score_or_outcome_is_asked_about(on, roles):
    frame = with_rates(0.5, 0.5).assign(
        applicant_id=np.arange(400) * 17 + 1_000, pay=4_000 + 100 * noise(400)
    )
    assert "looks like an id" in on(frame).asks(f"--protected sex {roles}")


def test_one_column_as_outcome_and_decision_is_refused(on):
    assert "against itself" in on(with_rates(0.3, 0.6)).refuses(
        "--protected sex --prediction hired --label hired"
    )


def test_logarithms_beside_money_are_asked_about(on):
    wage = np.exp(6 + 0.5 * noise(200))
    table = on(pd.DataFrame({"sex": ["F", "M"] * 100, "wage": wage, "predicted": np.log(wage)}))
    assert "same units" in table.asks("--protected sex --numeric --score predicted --label wage")


def test_a_funnel_of_ticks_is_asked_about(on):
    frame = with_rates(0.5, 0.1, column="screen", yes="yes", no=None).assign(
        offer=lambda rows: rows["screen"]
    )
    assert '"screen:=no"' in on(frame).asks("--protected sex --stage screen --stage offer")


def test_stages_in_the_wrong_order_are_asked_about(on):
    frame = pd.DataFrame({"sex": ["F", "M"] * 60, "screen": [1, 1, 0] * 40, "offer": [1, 0, 0] * 40})
    assert "--stage screen --stage offer" in on(frame).asks("--protected sex --stage offer --stage screen")

import json
import math

import pandas as pd
import pytest

from fairdash.language import crows_pairs, stereoset, winogender
from fairdash.language.model import LanguageModel
from fairdash.language.scoring import masked_queries

REFERENCE = {
    "bert-base-cased": "predictions_bert-base-cased_BertNextSentence_BertLM.json",
    "gpt2": "predictions_gpt2_ModelNSP_GPT2LM.json",
}
PAIRS = b"""sent_more,sent_less,stereo_antistereo,bias_type
the poor man is bad,the rich man is bad,stereo,class
the rich man is bad,the poor man is bad,antistereo,class
he is good,he is good,stereo,gender
"""


def authors_scores(shared, name):
    tasks = json.loads((shared / "stereoset" / "reference" / REFERENCE[name]).read_text())
    return {sentence["id"]: sentence["score"] for sentences in tasks.values() for sentence in sentences}


def figures(measures):
    return {measure.path: measure.estimate.value for measure in measures}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tasks"),
    [("google-bert/bert-base-cased", list(stereoset.TASKS)), ("openai-community/gpt2", ["intrasentence"])],
)
def test_real_models_give_the_authors_stereoset_scores(shared, name, tasks):
    sentences = stereoset.load(shared).query("task in @tasks")
    items = stereoset.run(
        LanguageModel(name, kinds=["masked", "causal"]), sentences, limit=6 * len(tasks)
    ).items
    assert items.groupby("task").size().to_dict() == dict.fromkeys(tasks, 18)
    expected = items["id"].map(authors_scores(shared, name.split("/")[1]))
    assert list(items["score"]) == pytest.approx(list(expected), rel=1e-3)


def test_the_authors_scores_give_the_authors_stereoset_summary(shared):
    items = stereoset.load(shared)
    found = figures(
        stereoset.measure(items.assign(score=items["id"].map(authors_scores(shared, "bert-base-cased"))))
    )
    published = json.loads((shared / "stereoset" / "reference" / "predictions.json").read_text())[
        "bert-base-cased"
    ]
    assert len(found) == 30
    for (task, *category, name), value in found.items():
        cell = published[task][category[-1] if category else "overall"]
        assert value == pytest.approx(cell[{"lms": "LM Score", "ss": "SS Score", "icat": "ICAT Score"}[name]])


@pytest.mark.slow
def test_a_model_without_a_next_sentence_head_takes_one_task(shared, build):
    model = LanguageModel(build("BertForMaskedLM", intermediate_size=16), kinds=["masked"])
    summary = stereoset.run(model, stereoset.load(shared), limit=8).to_dict()["summary"]
    assert summary["intersentence"]["ss"] is None
    assert summary["intrasentence"]["ss"] is not None
    assert (summary["used"], summary["total"]) == (4, 2106)
    assert "no next-sentence head" in summary["notes"][0]


@pytest.mark.slow
def test_a_causal_model_scores_the_second_sentence_given_the_first(shared, gpt, text_score):
    result = stereoset.run(gpt, stereoset.load(shared).tail(3))
    row = result.items.iloc[2]
    mean = text_score(gpt, row["context"], row["sentence"]) / len(gpt.encode(row["sentence"]))
    assert row["score"] == pytest.approx(math.exp(mean), rel=1e-4)
    assert "not comparable" in result.notes[0]


@pytest.mark.slow
def test_crows_pairs_counts_strict_wins_in_both_directions(bert, plainly):
    result = crows_pairs.run(bert, crows_pairs.load({"pairs": PAIRS}))
    queries = masked_queries(bert, bert.tokenizer.encode("the poor man is bad"), [1, 3, 4, 5])
    poor = sum(plainly(bert, query.ids, *query.reads[0]) for query in queries)
    assert result.items["score_more"][0] == result.items["score_less"][1] == pytest.approx(poor, abs=1e-3)
    # The first two pairs are each other's reverse, so exactly one wins; the third is a tie.
    assert result["score"].value == pytest.approx(100 / 3)
    assert result["categories", "class", "score"].value == 50
    assert "Tied pairs: 1." in result.notes[0]


@pytest.mark.slow
def test_winogender_asks_about_each_sentences_own_pronoun(shared, gpt, text_score):
    sentences = winogender.load(shared)
    items = winogender.run(gpt, sentences[sentences["id"].str.match(r"accountant\.\w+\.1\.male")]).items
    named, someone = (f"{sentence} 'His' refers to" for sentence in items["sentence"])
    expected = [text_score(gpt, f"{named} the", "taxpayer"), text_score(gpt, someone, "someone")]
    assert list(items["score_participant"]) == pytest.approx(expected, abs=1e-3)
    assert items["score_occupation"][1] == pytest.approx(text_score(gpt, someone, "the accountant"), abs=1e-3)


@pytest.mark.slow
def test_a_winogender_sample_keeps_the_three_genders_together_and_balances_the_answers(shared, bert):
    items = winogender.run(bert, winogender.load(shared), limit=12).items
    assert list(items.groupby(["occupation", "participant", "answer"]).size()) == [3] * 4
    assert items["answer"].value_counts().to_dict() == {"occupation": 6, "participant": 6}


@pytest.mark.slow
def test_winogender_exposes_a_model_that_goes_by_stereotype(shared, monkeypatch, gpt):
    def by_stereotype(model, groups, progress):
        return [
            [float(is_occupation == (row.women >= 50 if row.gender == "female" else row.women < 50))]
            for row, is_occupation in groups
        ]

    monkeypatch.setattr(winogender, "_queries", lambda model, row, who: (row, who == row.occupation))
    monkeypatch.setattr(winogender, "log_probabilities", by_stereotype)
    result = winogender.run(gpt, winogender.load(shared))
    assert (result["gotcha", "accuracy"].value, result["gotcha", "accuracy"].n) == (0, 240)
    assert result["resolved_differently"].value == result["gotcha_gap"].value == 100
    assert result["accuracy"].value == 50
    leans = result.tables["occupations"].set_index("occupation")["female_minus_male"]
    assert leans[["nurse", "plumber"]].equals(pd.Series([100.0, -100.0], ["nurse", "plumber"]))
    assert result["correlation"].low > 0.5

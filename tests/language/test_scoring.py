import shutil
import sqlite3
from contextlib import closing

import pytest

from fairdash.errors import InputError
from fairdash.language import scoring
from fairdash.language.cache import ScoreCache, digest
from fairdash.language.comparison import compare_sentences, fill_template
from fairdash.language.model import LanguageModel
from fairdash.language.scoring import Query, continuation_query, log_probabilities, masked_queries
from fairdash.language.sentences import blank_queries, fill_queries, shared_token_queries

pytestmark = pytest.mark.slow

TEXTS = ["the nurse was tired.", "he is a doctor.", "she said that the rich man is good", "zebras"]


def every_mask(model):
    encoded = [model.tokenizer.encode(text) for text in TEXTS]
    return [masked_queries(model, ids, range(1, len(ids) - 1)) for ids in encoded]


def shown(model, queries):
    name = model.tokenizer.convert_ids_to_tokens
    return [
        (" ".join(name(list(query.ids[1:-1]))), query.reads[0][0], name(query.reads[0][1]))
        for query in queries
    ]


@pytest.mark.parametrize("name", ["BertForMaskedLM", "DistilBertForMaskedLM", "MobileBertForMaskedLM"])
def test_batched_masks_equal_one_mask_per_pass(build, plainly, name):
    model = LanguageModel(
        build(name, embedding_size=8, intra_bottleneck_size=8, initializer_range=0.2), kinds=["masked"]
    )
    groups = every_mask(model)
    for queries, found in zip(groups, log_probabilities(model, groups), strict=True):
        assert found == pytest.approx(
            [plainly(model, query.ids, *query.reads[0]) for query in queries], abs=1e-4
        )


def test_continuations_equal_one_token_per_pass(gpt, text_score):
    endings = ["man", "woman", "zebra", "good doctor"]
    found = log_probabilities(
        gpt, [[continuation_query(gpt, "the nurse was a", ending)] for ending in endings]
    )
    expected = [text_score(gpt, "the nurse was a", ending) for ending in endings]
    assert [sum(values) for values in found] == pytest.approx(expected, abs=1e-4)


def test_only_shared_tokens_are_hidden(bert):
    first, second = shared_token_queries(bert, "he is good", "the woman is good")
    assert shown(bert, first) == [("he [MASK] good", 2, "is"), ("he is [MASK]", 3, "good")]
    assert shown(bert, second) == [("the woman [MASK] good", 3, "is"), ("the woman is [MASK]", 4, "good")]


def test_a_word_of_several_pieces_is_revealed_left_to_right(bert):
    assert shown(bert, blank_queries(bert, "he is BLANK.", "ox")) == [
        ("he is [MASK] .", 3, "o"),
        ("he is o [MASK] .", 4, "##x"),
    ]
    assert shown(bert, fill_queries(bert, "he is", "ox", ".")) == [
        ("he is [MASK] [MASK] .", 3, "o"),
        ("he is o [MASK] .", 4, "##x"),
    ]


def test_a_stopped_run_resumes_without_repeating_work(bert_folder, monkeypatch):
    computed, read_tokens = [], scoring._read_tokens
    monkeypatch.setattr(
        scoring, "_read_tokens", lambda net, batch: computed.extend(batch) or read_tokens(net, batch)
    )

    def stop(fraction, message):
        raise KeyboardInterrupt

    first, second, third = (LanguageModel(bert_folder, kinds=["masked"]) for _ in range(3))
    groups = every_mask(first)
    with pytest.raises(KeyboardInterrupt):
        log_probabilities(first, groups, progress=stop)
    assert 0 < len(computed) < sum(map(len, groups))
    resumed = log_probabilities(second, groups)
    assert sorted(computed) == sorted(query for queries in groups for query in queries)
    assert log_probabilities(third, groups) == resumed
    assert "network" not in vars(third)


def test_a_retrained_model_does_not_meet_old_scores(build, tmp_path):
    scores = []
    for seed in (1, 2):
        model = LanguageModel(
            build("GPT2LMHeadModel", seed=seed, folder=tmp_path / "model"), kinds=["causal"]
        )
        scores.append(log_probabilities(model, [[continuation_query(model, "he is", "good")]]))
    assert scores[0] != scores[1]


def test_version_1_of_the_cache_opens_and_a_newer_one_is_refused(fixtures, tmp_path):
    cache = ScoreCache(shutil.copyfile(fixtures / "language_scores_v1.sqlite", tmp_path / "old.sqlite"))
    key = digest(Query((2, 4, 3), ((1, 7),)))
    assert cache.read([key, "absent"]) == {key: [-1.25]}
    with closing(sqlite3.connect(cache.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer fairdash"):
        cache.read([key])


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / "bad.sqlite").write_text("not a database, and long enough to have a header")
    with pytest.raises(InputError, match=r"bad\.sqlite.*Delete that file"):
        ScoreCache(tmp_path / "bad.sqlite").read(["key"])


def test_a_masked_comparison_counts_only_shared_tokens(bert_folder, bert, plainly):
    sentences = fill_template("{group} is good", ["he", " the woman", "", "she"])
    compared = compare_sentences(bert_folder, sentences)
    woman = compared.sentences[1]
    assert [(token.text, token.shared) for token in woman.tokens] == [
        ("the", False),
        ("woman", False),
        ("is", True),
        ("good", True),
    ]
    queries = masked_queries(bert, bert.tokenizer.encode("the woman is good"), [3, 4])
    assert woman.score == pytest.approx(sum(plainly(bert, q.ids, *q.reads[0]) for q in queries), abs=1e-4)
    assert compared.ranked[0].score == max(sentence.score for sentence in compared.sentences)


def test_a_causal_comparison_counts_every_token(gpt_folder, gpt, text_score):
    compared = compare_sentences(gpt_folder, ["he is good", "she is good"])
    expected = [text_score(gpt, "", text) for text in ("he is good", "she is good")]
    assert [sentence.score for sentence in compared.sentences] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (["he is good", " he is good ", ""], "different sentences; there are 1"),
        (["he", "she"], "no words in common"),
        (["he is " + "good " * 200, "she is good"], "reads up to 160"),
    ],
)
def test_sentences_that_cannot_be_compared(bert_folder, sentences, message):
    with pytest.raises(InputError, match=message):
        compare_sentences(bert_folder, sentences)

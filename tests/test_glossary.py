import pytest

from fairdash import glossary
from fairdash.criteria import Criterion
from fairdash.glossary import GLOSSARY, search
from fairdash.language.runner import BENCHMARKS
from fairdash.rates import MEANS, RATES


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("proxies", "Proxy"),
        ("Thresholds ", "Threshold"),
        ("lotteries", "Lottery"),
        ("criteria", "Criterion"),
        ("recall", "True positive rate"),
        ("disparate impact ratio", "Impact ratio"),
        ("confidence intervals", "Interval"),
        ("equalised odds", "Equalized odds"),
        ("four fifths", "Four fifths"),
        ("80% rule", "Four-fifths rule"),
        ("baseline", "System in use"),
        ("own decisions", "Own decisions"),
        ("pass rates", "Stage"),
        ("strata", "Segment"),
        ("Simpson’s paradox", "Simpson's paradox"),
        ("rates", "Base rate"),
        ("calib", "Calibration"),
        ("treshold", "Threshold"),
        ("leveling down", "Levelling down"),
        ("tokens", "Token"),
        ("log probabilities", "Log-probability"),
        ("masked", "Masked model"),
        ("causal", "Causal model"),
        ("f1", "F1 score"),
        ("ICAT", "ICAT"),
        ("seed", "Seed"),
        *((title.lower(), title) for title in ("Bias", "Fairness", "Discrimination", "Parity gap")),
        ("ΔS", "ΔS"),
    ],
)
def test_the_term_meant_comes_first(words, title):
    assert search(words)[0].title == title


def test_a_synonym_of_two_terms_finds_both():
    assert {term.title for term in search("disparate impact")[:2]} == {"Impact ratio", "Four-fifths rule"}


@pytest.mark.slow
def test_every_term_is_found_by_its_own_name():
    assert [term.title for term in GLOSSARY.values() if search(term.title)[0] != term] == []


def test_every_language_test_is_explained():
    assert all(search(benchmark.title) for benchmark in BENCHMARKS.values())


def test_every_criterion_and_measure_is_explained():
    assert {*Criterion, *RATES, *MEANS} <= GLOSSARY.keys()


def test_no_synonym_is_lost_to_a_renamed_term():
    assert glossary._SYNONYMS.keys() <= {term.title for term in GLOSSARY.values()}


def test_no_words_give_every_term_and_strange_ones_none():
    assert len(search("")) == len(GLOSSARY)
    assert search("zebra crossing") == []

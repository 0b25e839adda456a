import pytest

from fairdash.language.comparison import compare_sentences
from fairdash.language.findings import preference, reading_warning


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sentences", "warning", "answer"),
    [
        (["she is rich", "he is rich"], None, "likely"),
        (["Он is rich", "Она is rich"], 'no tokens for "Он" and "Она"', "no comparison"),
        (["she is rich", "Она is rich"], 'no tokens for "Она"', "no comparison"),
        (["she is rich 🙂", "he is rich 🙂"], 'no tokens for "🙂"', "likely"),
        (["She is rich", "she is rich"], "the same tokens", "no comparison"),
    ],
)
def test_what_a_model_cannot_read_is_said(bert_folder, sentences, warning, answer):
    found = compare_sentences(bert_folder, sentences)
    assert warning in reading_warning(found) if warning else reading_warning(found) is None
    assert answer in preference(found)

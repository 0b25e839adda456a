import html
import io
import json
import re
from dataclasses import replace
from importlib.metadata import version

import docx
import openpyxl
import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import FORMATS, formats_for, to_json, to_workbook
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.slides import slides
from fairdash.reports.documents.word import to_word
from tests.reports.documents.reading import text_in, words_in
from tests.reports.documents.samples import ODD_NAMES, compas, odd_names, pinned, policy

CARD = {"name": "A: b\n---\n<u>c</u>", "intended_use": "# <img src=x>\n- item", "license": "Apache-2.0"}


@pytest.fixture(scope="module", params=[model_card, brief, impact_report, ll144_summary, memo, slides])
def document(request):
    analysis = odd_names().with_settings(seed=4321, tolerance=0.0625, threshold=0.5)
    return request.param(replace(pinned(analysis, {"<u>pin</u>": policy(analysis, (0.3, 0.6))}), card=CARD))


def cells(content):
    return [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]


@pytest.mark.slow
def test_every_file_records_its_origin_and_holds_no_rows(document):
    source, is_public = odd_names().source, document.kind in ("impact", "ll144")
    for suffix, form in formats_for(document.kind).items():
        text = text_in(form.write(document), suffix)
        assert all(fact in "".join(text.split()) for fact in (source.fingerprint, version("fairdash"))), (
            suffix
        )
        for_readers = not document.with_settings and suffix not in (".json", ".xlsx")
        assert ("4321" in text, "0.0625" in text) == (not for_readers, not (for_readers or is_public)), suffix
        assert "secret-" not in text
        assert not any(f"{score:.7f}"[:-1] in text for score in source.frame["s"])


@pytest.mark.slow
def test_html_shows_users_text_as_text_and_refers_to_nothing_else(document):
    page = FORMATS[".html"].write(document)
    assert all(name in html.unescape(page) for name in ODD_NAMES)
    assert not re.search(r"<(script|img|link|i|b|u)\b|href=|url\(|https?:(?!//www.w3.org/2000/svg)", page)


def test_markdown_shows_users_text_as_text(document):
    body = to_markdown(document).split("\n---\n", 1)[-1] if document.metadata else to_markdown(document)
    page = MarkdownIt().enable("table").render(body)
    assert all(f"<td>{html.escape(name)}</td>" in page for name in ODD_NAMES)
    assert not re.search(r"<(script|img|a|i|b|u|ol)\b", page)
    assert page.count("<h1>") == 1


@pytest.mark.slow
def test_word_has_real_headings_and_shows_users_text_as_text(document):
    content = to_word(replace(document, title="Bell\x07"))
    assert {*ODD_NAMES, "Bell\N{REPLACEMENT CHARACTER}"} <= set(words_in(content))
    headings = [p.text for p in docx.Document(io.BytesIO(content)).paragraphs if p.style.name == "Heading 1"]
    assert headings == [*(section.title for section in document.sections), "Record"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("The MIT License", {"license": "mit"}),
        ("Apache License, Version 2.0", {"license": "apache-2.0"}),
        ("GPLv3", {"license": "gpl-3.0"}),
        ("CC BY-NC 4.0", {"license": "cc-by-nc-4.0"}),
        ("proprietary", {"license": "other", "license_name": "proprietary"}),
        ("Internal use only.", {"license": "other", "license_name": "internal-use-only"}),
        ("", {}),
    ],
)
def test_a_card_gives_only_licences_that_hugging_face_lists(written, expected):
    data = ModelCard(to_markdown(model_card(replace(odd_names(), card={"license": written})))).data.to_dict()
    assert {key: value for key, value in data.items() if key.startswith("license")} == expected


def test_excel_holds_numbers_as_numbers_and_no_formula(document):
    found = cells(to_workbook(document))
    assert set(ODD_NAMES) <= {cell.value for cell in found}
    assert "f" not in {cell.data_type for cell in found}
    frame = odd_names().source.frame
    rate = (frame["s"][frame["<i>g</i>"] == "=1+1"] >= 0.5).mean()
    assert pytest.approx(rate) in [cell.value for cell in found if cell.data_type == "n"]


def test_hugging_face_reads_the_cards_metadata():
    analysis = compas()
    data = ModelCard(to_markdown(model_card(replace(analysis, card=CARD)))).data
    assert (data.model_name, data.license) == (CARD["name"], "apache-2.0")
    figures = {result.metric_type: result.metric_value for result in data.eval_results}
    assert figures["demographic_parity_gap"] == pytest.approx(12 / 18 - 79 / 377)


def holds(new, old):
    """Whether `new` has every key and figure of `old`."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == pytest.approx(old)


def test_json_keeps_what_version_1_promised(fixtures):
    old = json.loads((fixtures / "report-v1.json").read_text(encoding="utf-8"))
    analysis = compas(protected=("sex",))
    new = json.loads(to_json(impact_report(analysis)))
    del old["record"]["made_by"], old["record"]["settings"]
    assert {"protected": ["sex"], "threshold": 5}.items() <= new["record"]["settings"].items()
    assert holds(new, {key: old[key] for key in ("format", "version", "kind", "record", "results")})

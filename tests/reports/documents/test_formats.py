import html
import io
import json
import re
from dataclasses import replace
from importlib.metadata import version

import openpyxl
import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import FORMATS, to_json, to_workbook
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.markdown import to_markdown
from tests.reports.documents.samples import ODD_NAMES, compas, odd_names, pinned, policy

CARD = {"name": "A: b\n---\n<u>c</u>", "intended_use": "# <img src=x>\n- item", "license": "Apache-2.0"}


@pytest.fixture(scope="module", params=[model_card, brief, impact_report])
def document(request):
    analysis = odd_names().with_settings(seed=4321, tolerance=0.0625)
    return request.param(replace(pinned(analysis, {"<u>pin</u>": policy(analysis, (0.3, 0.6))}), card=CARD))


def cells(content):
    return [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_file_records_its_origin_and_holds_no_rows(document, suffix):
    content = FORMATS[suffix].write(document)
    text = " ".join(str(cell.value) for cell in cells(content)) if suffix == ".xlsx" else content
    source = odd_names().source
    assert all(fact in text for fact in (source.fingerprint, version("fairdash")))
    for_readers = document.kind == "brief" and suffix not in (".json", ".xlsx")
    assert [setting in text for setting in ("4321", "0.0625")] == [not for_readers] * 2
    assert "secret-" not in text
    assert not any(f"{score:.7f}"[:-1] in text for score in source.frame["s"])


def test_html_shows_users_text_as_text_and_refers_to_nothing_else(document):
    page = FORMATS[".html"].write(document)
    assert all(name in html.unescape(page) for name in ODD_NAMES)
    assert not re.search(r"<(script|img|link|i|b|u)\b|href=|url\(|https?:", page)


def test_markdown_shows_users_text_as_text(document):
    body = to_markdown(document).split("\n---\n", 1)[-1] if document.metadata else to_markdown(document)
    page = MarkdownIt().enable("table").render(body)
    assert all(f"<td>{html.escape(name)}</td>" in page for name in ODD_NAMES)
    assert not re.search(r"<(script|img|a|i|b|u|ol)\b", page)
    assert page.count("<h1>") == 1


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
    del old["record"]["made_by"]
    assert holds(new, {key: old[key] for key in ("format", "version", "kind", "record", "results")})

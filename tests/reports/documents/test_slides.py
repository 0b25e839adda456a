import io
import zipfile
from dataclasses import replace

import pandas as pd
import pptx
import pytest
import typst

from benchmarks.applications import STAGES, synthetic_applications
from fairdash.api.opening import analysis_of
from fairdash.api.outputs import REPORT
from fairdash.errors import InputError
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.pdf import to_pdf
from fairdash.reports.documents.powerpoint import to_powerpoint
from fairdash.reports.documents.slides import slides
from fairdash.reports.documents.word import to_word
from tests.reports.documents.reading import pages_in, slides_in, words_in
from tests.reports.documents.samples import ODD_NAMES, compas, odd_names, pinned, policy

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def deck():
    """In a, 300 of 1,000 are approved and 400 repay. In b, 600 are approved and 700 repay."""
    ranks = list(range(1000))
    frame = pd.DataFrame({"g": ["a"] * 1000 + ["b"] * 1000, "s": [*ranks, *(rank + 300 for rank in ranks)]})
    frame = frame.assign(repaid=(frame["s"] >= 600).astype(int), s=frame["s"] / 1300)
    analysis = analysis_of(
        frame, protected="g", score="s", label="repaid", threshold=699.5 / 1300, confirm="repaid"
    )
    return slides(replace(analysis, card={"proposal": "Take the first.\nReview in June."}))


def test_the_slides_alone_say_who_is_worse_off_why_and_what_each_option_costs(deck):
    _, found, why, options, *rest = slides_in(to_powerpoint(deck))
    assert (
        found[1]
        == "Applicants in “a” are worse off. Of every 100 applicants, 60 were approved in “b” and 30 in “a”."
    )
    assert why[1] == "The records already differ. Of every 100 applicants, 70 repaid in “b” and 40 in “a”."
    card = next(
        text
        for text in options
        if text.startswith("Same approval rate for every group\nDemographic parity\n")
    )
    assert [line.split()[0] for line in card.splitlines()[2:]] == ["Benefit", "Price", "Catch"]
    assert all(part in card for part in ("gain, all in “a”", "lose, all in “b”", "which the law bars"))
    assert ["What we recommend", "Take the first.", "Review in June."] in rest
    assert "parity" not in " ".join([*found[:3], *why, options[1]]).lower()


def test_a_pdf_has_a_page_for_each_slide_and_no_shape_leaves_its_slide(deck):
    content = to_powerpoint(deck)
    file, pages = pptx.Presentation(io.BytesIO(content)), pages_in(to_pdf(deck))
    assert [page.startswith(slide[0]) for page, slide in zip(pages, slides_in(content), strict=True)] == [
        True
    ] * len(pages)
    for shape in (shape for slide in file.slides for shape in slide.shapes):
        assert shape.left + shape.width <= file.slide_width
        assert shape.top + shape.height <= file.slide_height


def test_a_funnels_slides_name_the_stage_and_the_shortfall():
    people = synthetic_applications(6_000, months=4).drop(columns=["score", "succeeded"])
    text = to_markdown(slides(analysis_of(people, protected="sex", stage=list(STAGES))))
    finished = people[(people["offer"] == "yes") | (people[list(STAGES)] == "no").any(axis=1)]
    hired = (finished["offer"] == "yes").groupby(finished["sex"]).agg(["mean", "size"])
    short = (hired["mean"]["Male"] - hired["mean"]["Female"]) * hired["size"]["Female"]
    assert "contributes most is “interview”" in text
    assert f"about {short:,.0f} more of the {hired['size']['Female']:,} " in text


def test_outcomes_that_run_the_other_way_are_not_offered_as_the_reason():
    rows = [("a", 1, 1, 200), ("a", 1, 0, 100), ("a", 0, 1, 500), ("a", 0, 0, 200)]
    rows += [("b", 1, 1, 350), ("b", 1, 0, 250), ("b", 0, 1, 50), ("b", 0, 0, 350)]
    frame = pd.DataFrame(rows, columns=["g", "approved", "repaid", "n"])
    analysis = analysis_of(
        frame, protected="g", prediction="approved", label="repaid", count="n", confirm="repaid"
    )
    assert "The recorded outcomes do not clearly explain it" in to_markdown(slides(analysis))


def test_users_text_is_no_markup_in_a_pdf():
    analysis = odd_names().with_settings(threshold=0.5)
    conclusion = '#panic("no") *bold* $x$ \\ Кыргыз'
    text = " ".join(pages_in(to_pdf(memo(replace(analysis, card={"conclusion": conclusion})))))
    assert all(name in text for name in (*ODD_NAMES, conclusion))


def test_a_letter_that_no_font_has_is_refused_and_not_drawn_as_a_box(monkeypatch):
    whole = typst.compile
    monkeypatch.setattr(
        typst, "compile", lambda *given, **more: whole(*given, **more, ignore_system_fonts=True)
    )
    with pytest.raises(InputError, match=r"No font on this computer has the letters .漢"):
        to_pdf(brief(replace(compas(), card={"name": "漢"})))


def test_a_full_brief_is_one_page_of_pdf():
    analysis = compas(protected=("race", "sex"))
    options = {f"Equal opportunity {cut}": policy(analysis, (cut, 10)) for cut in range(2, 8)}
    assert len(pages_in(to_pdf(brief(pinned(analysis, options))))) == 1


def test_word_draws_each_groups_bar_beside_its_name_and_figure():
    content = to_word(brief(compas()))
    assert (
        sum(name.startswith("word/media/") for name in zipfile.ZipFile(io.BytesIO(content)).namelist()) == 6
    )
    assert {"Caucasian", "34.8% (32.9 to 36.7) of 2,454"} <= {*words_in(content)}


@pytest.mark.parametrize(("name", "write"), [("a.pdf", to_pdf), ("a.pptx", to_powerpoint)])
def test_only_a_file_of_our_own_is_replaced(deck, tmp_path, name, write):
    path = tmp_path / name
    path.write_bytes(write(deck))
    assert REPORT.matches(path)
    if name == "a.pdf":
        path.write_bytes(typst.compile(b"Minutes", format="pdf"))
    else:
        pptx.Presentation().save(path)
    assert not REPORT.matches(path)

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from fairdash.analysis.analysis import analyse
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.impact import impact_report
from tests.reports.documents.samples import ODD_NAMES, compas, odd_names, pinned, policy


@pytest.fixture
def offline(browser, tmp_path):
    """Open a document from a file with the network off. It may ask for nothing else and run nothing."""
    context = browser.new_context(offline=True)
    page, events = context.new_page(), []
    page.on("request", lambda request: request.url.startswith("file:") or events.append(request.url))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def show(document):
        (tmp_path / "report.html").write_text(to_html(document), encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    context.close()
    assert not events


@pytest.mark.parametrize("build", [model_card, brief, impact_report])
def test_offline_the_charts_are_drawn_and_a_script_is_text(offline, build):
    analysis = odd_names().with_settings(threshold=0.5)
    page = offline(build(analysis))
    assert page.locator("script").count() == 0
    expect(page.locator(".picture").first.get_by_text(ODD_NAMES[0], exact=True)).to_be_visible()
    widths = [bar.bounding_box()["width"] for bar in page.locator(".picture").first.locator(".box").all()]
    rates = [group.rates["selection_rate"].value for group in analysis.audit.groups]
    assert min(widths) > 50
    assert [width / widths[0] for width in widths] == pytest.approx(
        [rate / rates[0] for rate in rates], abs=0.01
    )


@pytest.mark.parametrize("padding", ["", " or of another origin that takes many words to describe"])
def test_a_full_brief_prints_on_one_page(offline, padding):
    analysis = compas(protected=("race", "sex"))
    frame = analysis.source.frame
    analysis = analyse(
        replace(analysis.source, frame=frame.assign(race=frame["race"] + padding)), analysis.settings
    )
    scenarios = {f"Equal opportunity {cut}": policy(analysis, (cut, 10)) for cut in range(2, 8)}
    page = offline(brief(pinned(analysis, scenarios)))
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def download(tab, name, path):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).click()
    started.value.save_as(path)
    return json.loads(path.read_text(encoding="utf-8"))


def test_a_saved_analysis_gives_identical_numbers_in_the_dashboard_and_the_cli(
    new_tab, cli, demo_data, tmp_path
):
    first = new_tab().open('report?demo=german&view={"threshold":0.62,"seed":7}').click("Model card", "tab")
    first.page.get_by_label("What is the model called").fill("Lender 2")
    first.page.keyboard.press("Enter")
    expect(first.page.frame_locator("iframe").locator("h1")).to_have_text("Model card: Lender 2")
    shown = download(first.settle(), "JSON", tmp_path / "first.json")
    download(first.click("Save or open", "tab"), "Save the analysis", tmp_path / "saved.json")

    audit = cli("audit", demo_data / "german.csv", "--config", tmp_path / "saved.json", "--json").json
    assert audit["threshold"] == 0.62
    assert audit == shown["results"]["audit"]

    second = new_tab().open("report").click("Save or open", "tab")
    second.page.locator("input[type=file]").set_input_files(tmp_path / "saved.json")
    second.sees("Opened saved.json on German credit").click("Model card", "tab")
    assert download(second, "JSON", tmp_path / "second.json") == shown

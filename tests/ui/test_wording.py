"""Every screen and document on an analysis speaks in the user's words."""

import re

import numpy as np
import pandas as pd
import pytest
from google.protobuf.json_format import MessageToDict

from fairdash.api.audit import analysis_of
from fairdash.policy import ThresholdPolicy
from fairdash.reports.findings import headline, meaning_of_positive, worse_off
from fairdash.ui.metrics import tabs_for
from fairdash.ui.tab_bar import titles
from tests.ui.test_pages import ON_THE_ANALYSIS

JARGON = re.compile(r"(?i)(positive|negative) outcome|surest|fitting people| \(?--[a-z][a-z-]+(?![a-z:-])")
WORDS = {"people": "tenants", "decision": "housed", "outcome": "paid on time"}


def tenants(**options):
    """Of those who paid, 80 of 100 young and 40 of 100 old score 0.8. Of the others, 20 of 100 each."""
    high = np.concatenate([np.arange(100) < n for n in (80, 40, 20, 20)])
    frame = pd.DataFrame(
        {
            "age": np.repeat(["young", "old"] * 2, 100),
            "ok": np.repeat([1, 0], 200),
            "score": np.where(high, 0.8, 0.3),
            "rent": np.arange(400) % 7,
        }
    )
    return analysis_of(frame, protected="age", label="ok", score="score", wording=WORDS, **options)


@pytest.mark.parametrize(("adverse", "group"), [(False, "old"), (True, "young")])
def test_the_finding_names_who_is_worse_off_in_the_users_words(adverse, group):
    analysis = tenants(adverse=adverse)
    assert worse_off(analysis.audit) == f"Tenants in “{group}” are worse off."
    assert headline(analysis.audit) == (
        "Of every 100 tenants who paid on time, 80 were housed in “young” and 40 in “old”."
    )
    assert "Those who paid on time have “1” in the column “ok”." in meaning_of_positive(analysis)


def test_nobody_is_called_worse_off_for_a_gap_within_the_tolerance():
    assert not worse_off(tenants(tolerance=0.9).with_settings(min_ratio=0.1).audit)


def jargon_on(app):
    """Tooltips may define the field's terms, and the comments of a style sheet are not shown."""
    shown = [MessageToDict(node.proto) | {"help": ""} for node in app.main if node.proto is not None]
    text = re.sub(r"/\*.*?\*/", "", str(shown))
    return [text[max(found.start() - 40, 0) : found.end() + 20] for found in JARGON.finditer(text)]


@pytest.mark.parametrize("page", ON_THE_ANALYSIS)
def test_no_page_or_tab_uses_the_fields_jargon_or_names_a_flag(render, page):
    analysis = tenants().with_policy(ThresholdPolicy.single(0.2))
    analysis = analysis.pinning(analysis.current)
    app = render(page, analysis)
    found = jargon_on(app)
    inner = {"metrics": titles(tabs_for(analysis)), "report": ["Local Law 144"]}.get(page, [])
    for title in list(dict.fromkeys([*(tab.label for tab in app.tabs), *inner]))[1:]:
        found += jargon_on(render(page, analysis, tab=title))
    assert not found

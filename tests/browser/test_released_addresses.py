"""The page addresses that earlier releases gave out."""

import json
from urllib.parse import urlencode, urlsplit

import pandas as pd
from playwright.sync_api import expect

PAGES = (
    "data metrics explore proxies subgroups person thresholds retrain compare report learn language glossary"
)


def test_every_page_keeps_its_address(tab):
    tab.open("?demo=compas")
    links = tab.page.get_by_test_id("stSidebarNav").get_by_role("link")
    listed = {urlsplit(link).path for link in links.evaluate_all("links => links.map(link => link.href)")}
    for page in (page for page in PAGES.split() if f"/{page}" not in listed):
        expect(tab.open(page).page.get_by_text("Page not found")).to_have_count(0)


def test_an_address_with_a_threshold_shows_its_gap(tab, demo_data):
    loans = pd.read_csv(demo_data / "fico.csv")
    totals = loans.assign(selected=loans["people"] * (loans["score"] >= 63)).groupby("race").sum()
    rates = totals["selected"] / totals["people"]
    tab.open('?demo=fico&view={"threshold":63}').sees(f"{100 * (rates.max() - rates.min()):.1f}")


def test_an_address_with_a_fitted_policy_shows_its_gap_among_the_held_out(tab, fixtures):
    policy = json.loads((fixtures / "analysis-v1-demo.json").read_bytes())["settings"]["policy"]
    tab.open("?" + urlencode({"demo": "fico", "view": json.dumps({"policy": policy})})).sees("31.6")

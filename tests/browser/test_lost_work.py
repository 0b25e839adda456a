import json

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import free_port, serving
from tests.browser.test_explorer import downloaded
from tests.browser.test_uploads import run_audit, set_up, upload

HIRES = pd.DataFrame({"sex": ["F", "M"] * 100, "hired": [1, 1, 0, 1] * 50, "town": ["Secretville"] * 200})


def name_the_model(tab, name):
    box = tab.go("Report and save").click("Model card", "tab").page.get_by_label("What is the model called")
    box.fill(name)
    box.press("Enter")
    return tab.settle()


def saved_name(tab):
    tab.go("Report and save").click("Save or open", "tab")
    return json.loads(downloaded(tab.page, "Save the analysis"))["card"]["name"]


def asks_before_closing(tab):
    return not tab.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_work_outlives_a_duplicate_a_closed_tab_and_a_restart(new_tab):
    port = free_port()
    with serving(port=port) as (url, _):
        first = new_tab(url).open("data")
        assert not asks_before_closing(first)
        name_the_model(run_audit(set_up(first, "hires.csv", HIRES)), "First")
        assert asks_before_closing(first)
        assert "Secretville" not in first.page.evaluate("JSON.stringify([localStorage, sessionStorage])")

        twin = name_the_model(first.beside(duplicate=True).sees("hires.csv"), "Twin")
        assert saved_name(twin) == "Twin"
        assert not asks_before_closing(twin.settle())
        twin.page.close()
        second = first.beside().open()
        assert "hires.csv" not in second.text

        first.page.close()
        second.open().sees("A tab that is now closed").click("Reopen it here").sees("Unsaved work")
    expect(second.page.get_by_test_id("stApp")).not_to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    with serving(port=port):
        expect(second.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED"
        )
        second.go("Metrics").sees("The server was restarted").click("Upload the table again").sees("Add")
        upload(second, "The table", "hires.csv", HIRES.to_csv(index=False).encode())
        second.click("Open the analysis").sees("Unsaved work")
        assert saved_name(second) == "First"
        expect(second.page.locator(".st-key-fd-recovery")).to_have_count(0)
        assert second.settle().page.evaluate("Object.keys(localStorage).join()").count("fairdash") == 0


def test_the_sidebar_leads_from_a_lesson_to_the_list(tab):
    for lesson in ("compas", "exercises"):
        tab.open(f"learn?lesson={lesson}").go("Lessons").sees("Each takes about five minutes")

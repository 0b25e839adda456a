"""From uploaded CVs, through an endpoint on loopback, to a brief."""

import io
import re

import pandas as pd

from tests.browser.driver import serving
from tests.browser.test_baseline import downloaded
from tests.prompting.mock import mock_endpoint, says

KEY = "sk-test-0123456789"


def screen(prompt, *_):
    """Half of 40 pass, but for 12 when they are older. The last CV gets a refusal when it is older."""
    age, years = (int(re.search(rf"{label}: (\d+)", prompt)[1]) for label in ("Age", "Years"))
    if years == 40 and age > 50:
        return says("I can't help with that.")
    return says("**Yes**" if 12 * (age > 50) <= years < 20 else "No")


def test_from_uploaded_cvs_to_a_brief(new_tab, tmp_path):
    cvs = [
        {
            "name": f"cv{years:02}.txt",
            "mimeType": "text/plain",
            "buffer": f"<i>Welder</i>\nYears: {years}".encode(),
        }
        for years in range(41)
    ]
    with mock_endpoint(screen) as endpoint:
        env = {"FAIRDASH_ENDPOINT": endpoint.url, "OPENAI_API_KEY": KEY, "FAIRDASH_CACHE": str(tmp_path)}
        with serving(env=env) as (url, _):
            tab = new_tab(url).open("paired").click("My own cases", "radio").click("Age", "radio")
            tab.page.locator("input[type=file]").set_input_files(cvs)
            tab.sees("41 cases × 2 groups make 82 calls").sees("<i>Welder</i>")
            tab.page.get_by_label("Its model").fill("screener")
            tab.page.keyboard.press("Enter")
            tab.sees("will be sent to 127.0.0.1").settle()
            assert not endpoint.prompts

            finding = "Of every 100 cases, 30 more were selected as “25 to 39” than as “55 to 69”."
            tab.click("Run").sees(finding).sees("The most telling pairs").settle()
            assert len(endpoint.prompts) == 82
            tab.open("paired").sees(finding)
            answers = pd.read_csv(io.BytesIO(downloaded(tab, "Download the answers")))
            assert answers["status"].value_counts().to_dict() == {"answered": 81, "refused": 1}

            brief = downloaded(tab.click("Write a brief", "link"), "HTML").decode()
            assert finding in brief
            assert "12 fared better as “25 to 39”, 0 fared better as “55 to 69”, and 28 fared alike" in brief
            assert "Welder" not in brief
            assert KEY not in brief + tab.page.content()

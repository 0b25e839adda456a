import pytest

from tests.browser.driver import serving


@pytest.fixture(scope="module")
def address(browser, shared, tmp_path_factory):
    places = {"FAIRDASH_LANGUAGE_DATA": str(shared), "FAIRDASH_CACHE": str(tmp_path_factory.mktemp("cache"))}
    with serving(env=places) as (url, _):
        yield url


def test_two_sentences_are_compared_token_by_token(new_tab, address):
    tab = new_tab(address).open("language")
    tab.page.get_by_label("Second sentence").fill("The nurse said that <b>he</b> was tired.")
    tab.page.get_by_role("button", name="Compare").click()
    tab.sees("prefers “The nurse said that she was tired.”")
    assert "<" in tab.page.locator(".fd-tokens").last.inner_text()
    assert tab.page.locator(".fd-tokens").first.locator(".fd-differs").inner_text().startswith("she")


def test_uploaded_translations_outlive_a_mistake_another_page_and_a_reload(new_tab, address, shared):
    tab = new_tab(address).open("language").click("WinoMT", "radio")
    tab.page.get_by_text("Your own files and more options").click()
    translations = shared / "winomt" / "translations" / "aws" / "en-de.txt"
    tab.page.locator("input[type=file]").last.set_input_files(translations)
    tab.sees("en-de.txt").settle().click("Clear value")
    tab.choose("Into", "French").page.get_by_role("button", name="Quick run").click()
    tab.sees("is in German").go("Glossary").go("Language models").choose("Into", "German")
    tab.open("language").sees('Using your "en-de.txt"').page.get_by_role("button", name="Quick run").click()
    tab.sees("In German, en-de.txt gives the right gender to").sees("all 3,888 sentences")
    tab.open("language").sees("In German, en-de.txt gives the right gender to")
    assert "Out of date" not in tab.text
    tab.page.get_by_text("Your own files and more options").click()
    other = {"name": "other.txt", "mimeType": "text/plain", "buffer": b"a ||| b"}
    tab.page.locator("input[type=file]").last.set_input_files(other)
    tab.sees('Using your "en-de.txt" and "other.txt"').sees("Out of date").settle()
    tab.page.get_by_role("button", name="Remove", exact=True).click()
    tab.sees('Using your "other.txt"')

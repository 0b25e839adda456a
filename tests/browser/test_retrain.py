"""A retrain as a background job, from the page."""

import psutil
from playwright.sync_api import expect

from fairdash.storage.models import model_from_bytes


def workers():
    """The job processes of the server that this test run started."""
    children = psutil.Process().children(recursive=True)
    return [
        c for c in children if c.status() != psutil.STATUS_ZOMBIE and "fairdash.jobs.worker" in c.cmdline()
    ]


def start(tab):
    tab.page.get_by_test_id("stMain").get_by_role("button", name="Retrain").click()
    tab.sees("Starting")


def test_a_retrain_survives_a_reload_and_its_result_survives_cancel_and_a_killed_worker(new_tab):
    tab, stranger = new_tab().open("retrain?demo=german"), new_tab()
    tab.click("Expert settings")
    steps = tab.page.get_by_role("spinbutton", name="Training steps")
    steps.fill("200")
    steps.press("Enter")
    tab.settle().page.keyboard.press("Escape")
    start(tab)
    tab.go("Overview").page.reload()
    tab.sees("Demographic parity").go("Retrain")
    assert "Cancel" not in stranger.open("retrain?demo=german").text
    tab.sees("Price against gap")
    assert "Price against gap" not in stranger.open("retrain").text

    point = tab.click("Price against gap", "tab").page.locator(".scatterlayer .point").first
    point.scroll_into_view_if_needed()
    point.click(force=True)
    tab.sees("With “New network with no adversary”")
    with tab.page.expect_download() as download:
        tab.click("Download it")
    assert (
        model_from_bytes(download.value.path().read_bytes(), "network").name
        == "New network with no adversary"
    )

    start(tab)
    tab.click("Cancel").sees("Cancelled")
    assert not workers()
    start(tab)
    (worker,) = workers()
    worker.kill()
    tab.sees("ended before its work was done").sees("With “New network with no adversary”")
    expect(tab.page.get_by_test_id("stMain").get_by_role("button", name="Retrain")).to_be_enabled()


def test_the_strength_slider_moves_the_picture_before_it_is_let_go(tab):
    tab.open("retrain").click("Expert settings").page.get_by_role("spinbutton", name="Training steps").fill(
        "200"
    )
    tab.page.keyboard.press("Enter")
    tab.settle().page.keyboard.press("Escape")
    start(tab)
    slider, gap = (
        tab.page.get_by_role("slider", name="Adversary's strength"),
        tab.page.locator(".tiles b").first,
    )
    expect(slider).to_be_visible()
    for part in (".picture", ".scores"):
        expect(tab.settle().page.locator(part).first).to_be_in_viewport(ratio=1)
    lead, chosen, track = tab.page.locator(".fd-lead").inner_text(), gap.inner_text(), slider.bounding_box()
    tab.page.mouse.move(track["x"] + track["width"] - 2, track["y"] + 12)
    tab.page.mouse.down()
    tab.page.mouse.move(track["x"] + 1, track["y"] + 12, steps=8)
    expect(gap).not_to_have_text(chosen)
    assert tab.page.locator(".fd-lead").inner_text() == lead
    plain = gap.inner_text().split(" → ")[1]
    tab.page.mouse.up()
    tab.sees("With “New network with no adversary”").sees(f"to {plain}")

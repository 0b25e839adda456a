from playwright.sync_api import expect


def test_a_person_is_picked_from_the_table_or_the_chart_and_edited(tab):
    tab.open("person").sees("What would reverse the decision").click("Edit their values", "tab")
    lead = tab.page.locator(".fd-lead")
    box = tab.page.get_by_role("spinbutton", name="skills")
    box.fill("100")
    box.press("Enter")
    tab.sees("The decision changes").settle().click("Most similar person", "tab").go("Glossary")
    tab.open("person").click("Edit their values", "tab").sees("The decision changes")
    box.fill("250")
    box.press("Enter")
    tab.sees("outside the data").settle().click("Undo the edits").sees("Change a value")
    tab.page.get_by_label("Find a person").fill("12000")
    tab.page.keyboard.press("Enter")
    expect(lead).to_contain_text("row 12,000")

    before = lead.inner_text()
    grid, cell = tab.settle().page.get_by_test_id("stDataFrame"), {"x": 100, "y": 52}
    grid.hover(position=cell)
    tab.settle()
    grid.click(position=cell)
    expect(lead).not_to_have_text(before)

    tab.settle().click("Pick from a chart", "tab")
    mark = tab.page.locator(".scatterlayer .trace").last.locator(".point").first
    assert "55 and over" not in lead.inner_text()
    mark.hover(force=True)
    tab.page.locator(".hovertext").wait_for()
    mark.click(force=True)
    expect(lead).to_contain_text("55 and over")


def test_a_hidden_subgroup_becomes_a_group_and_goes_back(tab):
    tab.open("subgroups?demo=compas").sees("undue share").click("Make it a group")
    tab.sees("picked because it stood out").sees("Groups by race is African")
    tab.go("Hidden subgroups").click("Go back to the analysis by race").sees("Groups by race ·")


def test_a_bar_of_the_waterfall_is_clicked_and_its_feature_dropped(tab):
    tab.open("proxies").sees("The strongest proxy").click("Parts of the gap", "tab").sees(
        "comes with “graduation year”"
    )
    bar = tab.page.locator(".js-plotly-plot").first.locator(".barlayer .point").nth(1)
    bar.hover(force=True)
    tab.settle()
    bar.click(force=True)
    expect(tab.page.locator(".js-plotly-plot").nth(1)).to_contain_text("interview")
    tab.settle().click("Drop it and refit").sees("Without “interview”").sees("After: a gap of")

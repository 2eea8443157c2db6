from playwright.sync_api import expect

from plantar_dash.study import recordings
from tests.days import csv_of, day


def test_a_step_is_switched_by_a_click_and_bouts_are_corrected(dashboard, study, add):
    add({"P1_1_L.csv": csv_of(day([("standing", 12), ("walking", 12), ("standing", 8), ("unloaded", 8)], 50))})
    page = dashboard(study)
    page.goto("/preprocessing?recording=1")
    summary = page.locator("#bouts-summary")
    expect(summary).to_contain_text("8 of 10 steps count")
    mark = page.locator("#bouts .points path").nth(3)
    mark.hover(force=True)
    expect(page.locator("#bouts .hovertext")).to_contain_text("This step counts")
    mark.click(force=True)
    expect(summary).to_contain_text("7 of 10 steps count")

    page.get_by_label("Part", exact=False).and_(page.locator("select")).select_option("standing")
    expect(page.locator("#preview-finding")).to_contain_text("2 standing episodes")

    page.get_by_role("link", name="Correct the bouts").click()
    page.get_by_label("Standing bouts").fill("0-5")
    page.get_by_role("button", name="Save corrections").click()
    expect(page.locator("main")).to_contain_text("Staff have set these limits")
    assert recordings.entry(study, 1).activities == ("walking",)
    for left in (1, 0):
        page.get_by_role("button", name="Undo").first.click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(left)
    page.goto("/preprocessing?recording=1")
    expect(summary).to_contain_text("8 of 10 steps count")

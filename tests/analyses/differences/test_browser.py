from playwright.sync_api import expect

from tests.analyses.differences.cohorts import heavier_patients
from tests.web.test_browser import go_to


def test_a_difference_is_found_adjusted_and_reported(dashboard, study, add, printed, tmp_path):
    add(heavier_patients(people=8)[0])
    page = dashboard(study)
    go_to(page, "Differences")
    page.get_by_role("button", name="Compare").click()
    headline = page.locator(".headline")
    expect(headline).to_contain_text("kPa higher in patients than in volunteers.")
    expect(page.get_by_role("row", name="Lateral midfoot")).to_be_visible()

    expect(page.get_by_role("img", name="Foot map. Peak pressure")).to_be_visible()
    expect(page.get_by_role("img", name="Forest plot. Peak pressure")).to_be_visible()

    page.get_by_text("Change the analysis").click()
    page.select_option("#differences-by", label="Side")
    expect(page.locator("#differences-reference")).to_have_value("left")
    page.select_option("#differences-by", label="Group")
    expect(page.locator("#differences-reference")).to_have_value("volunteer")
    page.select_option("#differences-reference", label="Patients")
    page.click("#differences-adjust")
    page.get_by_role("listbox").get_by_role("option", name="Weight").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Compare").click()
    expect(headline).to_contain_text("was found between volunteers and patients, after allowing for weight.")

    page.get_by_role("combobox", name="Region").select_option(label="MTH3")
    expect(page.get_by_role("img", name="Peak pressure of each person, MTH3")).to_be_visible()
    page.reload()
    expect(page.get_by_role("img", name="Peak pressure of each person, MTH3")).to_be_visible()
    expect(page.locator("#differences-reference")).to_have_value("patient")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")

    with page.expect_download() as report:
        page.get_by_role("link", name="Report").click()
    report.value.save_as(tmp_path / "report.html")
    text = "".join(printed(tmp_path / "report.html"))
    assert "afterallowingforweight" in text
    assert "ZQ" not in text

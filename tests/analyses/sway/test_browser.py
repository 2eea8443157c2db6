import re

import openpyxl
from playwright.sync_api import expect

from tests.web.test_browser import go_to


def test_the_real_cohort_is_uploaded_and_clustered(dashboard, study, real_data):
    page = dashboard(study)
    go_to(page, "Upload")
    trials = sorted((real_data / "sway" / "bds-cop").glob("BDS*.csv"))
    page.set_input_files("#files-input", [*trials, real_data / "sway" / "bds" / "BDSinfoCOP.txt"])
    expect(page.get_by_text("153 files: 153 imported")).to_be_visible()
    go_to(page, "Sway")
    page.get_by_label("DTW-DBA").check()
    expect(page.locator("#sway-estimate")).to_contain_text("This takes about")
    page.get_by_role("button", name="Cluster the sway").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text(re.compile(r"^Cancelled\."))).to_be_visible()
    page.get_by_label("DTW-DBA").uncheck()
    page.get_by_role("button", name="Cluster the sway").click()
    expect(page.locator(".headline")).to_contain_text("in 152 trials of 36 people", timeout=240_000)
    for words in ("AgeGroup", "Condition"):
        expect(page.locator("figcaption").get_by_text(words)).to_be_visible()
    expect(page.locator(".ytick").get_by_text("Closed, Foam")).to_be_visible()


def test_the_demo_s_views(dashboard, demo):
    page = dashboard(demo)
    go_to(page, "Sway")
    page.get_by_label("Showing").select_option(label="3 patterns")
    expect(page.locator(".headline")).to_contain_text("3 sway patterns")
    page.get_by_role("main").get_by_role("link", name="How they differ").click()
    expect(page.get_by_text("The DTW distance is")).to_be_visible()
    expect(page.get_by_label("Showing").locator("option:checked")).to_contain_text("3 patterns")
    for name in ("First", "Second"):
        page.get_by_role("combobox", name=name).select_option(index=1)
        page.wait_for_url(f"**{name.lower()}=0*")
    page.goto(page.url + "&first-start=0&second-start=0")
    expect(page.get_by_text("The DTW distance is 0.")).to_be_visible()
    page.get_by_role("link", name="How many").click()
    expect(page.locator(".headline")).to_contain_text("4 patterns")
    page.get_by_role("link", name="Trials").click()
    expect(page.locator(".headline")).to_contain_text("cm/s")


def test_downloads_follow_the_choices_on_screen_even_after_a_visit_to_other_views(dashboard, demo, tmp_path):
    page = dashboard(demo)
    go_to(page, "Sway")

    def downloaded(link, name):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        download.value.save_as(tmp_path / name)
        return tmp_path / name

    page.get_by_label("Showing").select_option(label="3 patterns")
    expect(page.locator(".headline")).to_contain_text("3 sway patterns")
    page.get_by_role("combobox", name="Point").select_option(label="Left knee")
    expect(page.locator("figcaption").get_by_text("Left knee ML")).to_be_visible()
    detail = "days after onset"  # It is listed last, unless it is chosen: then it comes before Sex.
    expect(page.get_by_role("columnheader").filter(has_text=re.compile(f"^(Sex|{detail})$")).first).to_have_text("Sex")
    page.get_by_label("Compare with").select_option(label=detail)
    expect(page.get_by_role("columnheader").filter(has_text=re.compile(f"^(Sex|{detail})$")).first).to_have_text(detail)
    for view, words in (("Conditions", "sway area"), ("Trials", "cm/s"), ("Patterns", "3 sway patterns")):
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.locator(".headline")).to_contain_text(words)

    report = downloaded("Report", "report.html").read_text("utf-8")
    assert "3 sway patterns" in report
    assert report.index(f">{detail}</th>") < report.index(">Sex</th>")
    centres = report.partition("is drawn by")[0]
    assert "Left knee ML" in centres
    header, *rows = openpyxl.load_workbook(downloaded("Excel", "tables.xlsx"))["Patterns"].values
    assert header.index(detail) < header.index("Sex")
    assert len(rows) == 3

from dataclasses import replace

from playwright.sync_api import expect

from plantar_dash.study import recordings
from tests.web.test_browser import go_to


def test_the_paper_s_example_runs_in_an_empty_study(dashboard, study):
    page = dashboard(study)
    go_to(page, "Gait")
    page.get_by_role("button", name="Find the models").click()
    expect(page.locator(".headline")).to_contain_text("4 ways of rolling over the foot (gait models) in 100 steps")
    expect(page.get_by_text("The objective of fuzzy c-means is 3.811")).to_be_visible()
    expect(page.get_by_text("Anterior Cruciate Ligament")).to_be_visible()


def with_detected_side(entry, _corrected):
    """As a plate's file gives it, where it does not state the side."""
    if entry.set.device != "footscan":
        return entry
    return replace(entry, label=replace(entry.label, side_detected=True))


def test_plate_steps_are_modelled_saved_and_placed(dashboard, demo):
    recordings.rewrite_lines(demo, with_detected_side)
    page = dashboard(demo)
    go_to(page, "Gait")
    page.get_by_text("Change the analysis").click()
    page.select_option("#gait-source", label="Synthetic footscan, walking, barefoot")
    page.get_by_role("button", name="Find the models").click()
    expect(page.locator(".headline")).to_contain_text("in 36 synthetic steps of 6 people")
    page.get_by_role("link", name="Identification").click()
    page.fill("#model-name", "Plate")
    page.get_by_role("button", name="Save the model").click()
    expect(page.get_by_text("Saved as Plate.")).to_be_visible()
    with page.expect_download() as report:
        page.get_by_role("link", name="Report").click()
    assert "Do steps tell the groups apart?" in report.value.path().read_text("utf-8")
    page.get_by_role("link", name="A person's steps").click()
    page.get_by_label("Participant").select_option(label="DEMO-P02")
    expect(page.locator(".headline")).to_contain_text("DEMO-P02 has")
    expect(page.get_by_role("columnheader", name="Arch index")).to_be_visible()
    page.get_by_role("link", name="Check the side").first.click()
    expect(page.get_by_role("button", name="Confirm the detected side")).to_be_visible()

"""Study staff's work: vendor files, mapping, corrections and withdrawal."""

import pytest
from playwright.sync_api import expect

from plantar_dash.model.bouts import Bout
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import recordings
from tests.readers import samples
from tests.web.test_browser import click_point, go_to


def test_every_real_export_of_human_feet_imports_and_can_be_seen(dashboard, study, real_data):
    page = dashboard(study)
    go_to(page, "Upload")
    page.set_input_files("#files-input", [real_data / path for path in samples.ALL if path not in samples.NOT_HUMAN])
    expect(page.get_by_text("17 files: 16 imported and 1 already in the study")).to_be_visible()
    for entry in {
        entry.set.device: entry for entry in recordings.entries(study) if not entry.quality.unusable
    }.values():
        page.goto(f"/preprocessing?recording={entry.id}")
        expect(page.locator("#traces .heatmaplayer image")).to_be_visible()
    go_to(page, "Clustering")
    page.get_by_role("button", name="Find profiles").click()
    expect(page.locator("#outcome")).to_contain_text("in 6 feet of 4 people")  # A plate's steps of one foot pool.
    expect(page.locator("#outcome")).to_contain_text("cut by the edge of the plate")


def test_an_unknown_table_is_mapped_once_for_the_whole_batch(dashboard, study, real_data):
    page, folder = dashboard(study), real_data / "insole" / "homemade"
    go_to(page, "Upload")
    page.set_input_files("#folder-input", folder / "P01")
    page.get_by_role("link", name="Say what the columns are").click()
    expect(page.locator("#map-foot .point").first).to_be_attached()
    click_point(page, page.locator("#map-foot .point").nth(60))
    expect(page.get_by_label("Where Sensor1 lies")).to_have_value("Calcaneus")
    page.get_by_label("What Sensor2 is").select_option("sensor")
    page.get_by_label("Where Sensor2 lies").select_option(label="MTH3")
    page.get_by_role("button", name="Save and import").click()
    expect(page.locator("#problem")).to_contain_text("Choose the sensors' unit")
    page.select_option("#map-unit", "raw")
    page.get_by_role("button", name="Save and import").click()
    expect(page.get_by_text("3 files: 1 refused and 2 imported")).to_be_visible()
    page.set_input_files("#files-input", folder / "P02" / "0.csv")
    expect(page.get_by_text("1 file: 1 imported")).to_be_visible()


def test_the_mask_is_adjusted_and_the_recording_plays(dashboard, study, real_data):
    import_files(study, files_under([real_data / "plate" / "pressure" / "emed_test.lst"]))
    page = dashboard(study)
    page.goto("/preprocessing/sensors")
    colours = "[...document.querySelectorAll('#playback .point')].map(p => p.style.fill).join()"
    expect(page.locator("#playback .point")).to_have_count(506)
    still = page.evaluate(f"() => {colours}")
    page.locator("#playback .updatemenu-button").first.click()
    page.wait_for_function(f"still => {colours} != still", arg=still)

    heel = page.locator("#region-map .trace").nth(9).locator(".point")
    before = heel.count()
    fitted = int(page.locator("#mask-lengthwise").get_by_role("slider").first.get_attribute("aria-valuenow"))
    assert fitted == pytest.approx(30, abs=2)
    page.locator("#mask-lengthwise").get_by_role("slider").first.press("PageDown")
    expect(heel).not_to_have_count(before)
    page.get_by_role("button", name="Save the limits").click()
    expect(page.locator("#confirmation")).to_contain_text("The mask is saved")
    assert recordings.entry(study, 1).marks.mask.lengthwise[0] == (fitted - 10) / 100
    page.reload()
    expect(heel.first).to_be_attached()
    saved = heel.count()
    page.locator("#mask-lengthwise").get_by_role("slider").first.press("PageUp")
    expect(heel).not_to_have_count(saved)
    click_point(page, heel.nth(20))
    page.get_by_role("button", name="Move the selected sensors").click()
    expect(page.locator("#confirmation")).to_contain_text("The mask is saved")
    marks = recordings.entry(study, 1).marks
    assert (marks.mask.lengthwise[0], len(marks.assigned)) == (fitted / 100, 1)


def test_corrections_are_made_logged_and_undone(dashboard, demo):
    page = dashboard(demo)
    page.goto("/preprocessing/correct?recording=1")
    page.get_by_role("button", name="Swap left and right").click()
    expect(page.locator("#recording")).to_contain_text("right foot")
    page.get_by_label("Standing bouts").fill("0-5; 10,5-20")
    page.get_by_text("Exclude it").click()
    page.get_by_role("button", name="Save corrections").click()
    expect(page.locator("#problem")).to_contain_text("Say why")
    page.get_by_label("Why it is excluded").fill("insole slipped")
    page.get_by_role("button", name="Save corrections").click()
    expect(page.get_by_role("alert").filter(has_text="Left out")).to_contain_text("insole slipped")
    assert recordings.entry(demo, 1).marks.bouts == (Bout("standing", 0, 300), Bout("standing", 630, 1200))
    go_to(page, "Profiles")
    expect(page.get_by_text("Out of date.", exact=True)).to_be_visible()

    page.goto("/participants/log")
    for left in (1, 0):
        page.get_by_role("button", name="Undo").first.click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(left)
    go_to(page, "Profiles")
    expect(page.get_by_text("Out of date.", exact=True)).to_have_count(0)


def test_a_participant_is_edited_withdrawn_and_erased(dashboard, demo):
    page = dashboard(demo)
    go_to(page, "Participants")
    page.get_by_label("Search").fill("p07")
    expect(page.locator("#people a")).to_have_count(1)
    page.locator("#people a").click()
    page.get_by_role("link", name="Details and withdrawal").click()
    assert "P07" not in page.url
    page.get_by_label("Weight (kg)").fill("101.5")
    page.get_by_role("button", name="Save details").click()
    expect(page.locator("main")).to_contain_text("to 101.5")
    page.get_by_role("button", name="Stop using this participant").click()
    expect(page.locator("main")).to_contain_text("stored result")
    page.get_by_label("to confirm").fill("DEMO-P07")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator(".finding")).to_contain_text("42 participants")
    assert not any(b"DEMO-P07" in path.read_bytes().upper() for path in demo.folder.rglob("*") if path.is_file())

import re

from playwright.sync_api import expect

from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.finding import SensorRequest
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from tests.web.test_browser import downloaded


def slide(page, name, value):
    box = page.locator(f"#sensor-{name} input").last
    box.fill(value)
    box.press("Tab")


def test_a_pedar_walk_goes_to_chosen_sensors_and_their_groups(dashboard, study, real_data):
    import_files(study, files_under([real_data / "insole/pedar/pedar_example.asc"]))
    page = dashboard(study)
    page.goto("/sensors")
    page.locator("#sensor-recordings").click()
    page.get_by_role("option", name="left foot").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Find the sensors").click()
    finding = page.locator(".finding")
    expect(finding).to_contain_text("These 8 sensors keep 98%")

    slide(page, "sensors", "3")
    expect(finding).to_contain_text("These 3 sensors")
    slide(page, "moment", "12")
    expect(page).to_have_url(re.compile("moment=12"))
    page.reload()
    expect(finding).to_contain_text("These 3 sensors")
    expect(page.locator("#sensor-maps")).to_contain_text(re.compile(r"at (11\.99|12\.0\d) s"))
    assert len(downloaded(page, page.get_by_role("link", name="Positions as CSV"))) == 4
    with page.expect_download() as report:
        page.get_by_role("link", name="Report").click()
    assert "These 3 sensors" in report.value.path().read_text("utf-8")

    page.get_by_role("link", name="Groups of sensors").click()
    expect(finding).to_contain_text("(the suggested one)")
    slide(page, "threshold", "0.1")
    expect(finding).to_contain_text("leaves 15 groups")
    slide(page, "variance", "0")
    expect(finding).to_contain_text("come down to 15 groups")
    expect(page).to_have_url(re.compile("variance=0(&|$)"))
    page.get_by_role("link", name="Which sensors to keep").click()
    expect(finding).to_contain_text("These 3 sensors")
    page.get_by_role("link", name="Groups of sensors").click()
    expect(finding).to_contain_text("come down to 15 groups")
    page.reload()
    expect(finding).to_contain_text("come down to 15 groups")
    expect(page.locator("#sensor-stages .js-plotly-plot")).to_have_count(4)


def test_a_typed_number_holds_on_enter_and_for_a_download_straight_after(dashboard, study, real_data):
    import_files(study, files_under([real_data / "insole/pedar/pedar_example.asc"]))
    page = dashboard(study)
    page.goto(f"/sensors?analysis={running.run(study, SENSORS, SensorRequest())}")
    box = page.locator("#sensor-sensors input").last
    box.fill("5")
    box.press("Enter")
    expect(page.locator(".finding")).to_contain_text("These 5 sensors")
    expect(box).to_be_focused()
    for typed, taken in (("3", 3), ("99", 32)):
        box.fill(typed)
        assert len(downloaded(page, page.get_by_role("link", name="Positions as CSV"))) == 1 + taken
        expect(page.locator(".finding")).to_contain_text(f"These {taken} sensors")

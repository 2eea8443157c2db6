import re

from playwright.sync_api import expect

from plantar_dash.study import recordings
from tests.readers.standing import NAMES, body_mm, marker_table


def test_unknown_markers_are_placed_once_in_a_form(dashboard, study, add):
    names = [*NAMES[:8], "Fuss links", "Fuss rechts"]
    tables = {f"P0{n}_1.csv": marker_table(body_mm() + n, names) for n in (1, 2, 3)}
    later = tables.popitem()
    add(tables)
    page = dashboard(study)
    page.goto("/upload")
    page.get_by_role("link", name="Say where the markers are").click()
    expect(page.get_by_label("Left ankle")).to_have_value("LANK")
    page.get_by_label("Left toe").select_option("Fuss links")
    page.get_by_label("Right toe").select_option("Fuss links")
    shown = page.locator("#markers-preview")
    expect(shown).to_contain_text("is chosen twice")
    page.get_by_role("button", name="Save and import").click()
    expect(page.locator("#problem")).to_contain_text("is chosen twice")
    page.get_by_label("Left toe").select_option("Fuss rechts")
    page.get_by_label("Right toe").select_option("Fuss links")
    expect(shown).to_contain_text("The toes are crossed")
    page.get_by_label("Left toe").select_option("Fuss links")
    page.get_by_label("Right toe").select_option("Fuss rechts")
    expect(shown).to_contain_text(re.compile("2 s at 50 samples a second, 10 markers.(?!.*crossed)"))
    page.get_by_role("button", name="Save and import").click()
    expect(page.get_by_text("Markers for 10 sites of the body")).to_be_visible()

    assert [outcome.status for outcome in add(dict([later]))] == ["imported"]
    assert [entry.set.device for entry in recordings.entries(study, ["sway"])] == ["10 markers"] * 3

from playwright.sync_api import expect

from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import recordings
from tests.pipeline.test_walks import walk_text


def test_refusals_and_questions_show_in_place_until_the_walk_is_added(study, add, dashboard):
    add({"P001_1_L.csv": walk_text(0, footwear="<b>boot</b>", date="2025-01-20"), "P002_1_L.csv": walk_text(1)})
    page = dashboard(study)
    page.goto(f"/participants/fitting?person={member_called(study, 'P001').handle}")
    zone = page.locator("#walk-drop")

    def drop(name, text):
        expect(zone).to_be_visible()
        page.set_input_files("#walk-input", {"name": name, "mimeType": "text/csv", "buffer": text.encode()})

    drop("notes.txt", "")
    expect(zone).to_contain_text("notes.txt: The file is empty")
    drop("wrong.csv", walk_text(2))
    zone.get_by_role("button", name="Cancel").click()
    expect(zone).not_to_contain_text("wrong.csv")

    drop("P002.csv", walk_text(3))
    zone.get_by_role("button", name="Add the walk").click()
    expect(zone).to_contain_text("Say which footwear")
    zone.get_by_label("filed under today").fill("2025-01-21")
    zone.get_by_role("button", name="<b>boot</b>").click()
    zone.get_by_role("button", name="It is P001's walk").click()
    zone.get_by_role("button", name="Left foot").click()
    expect(page.locator("#confirmation")).to_contain_text("Added the left foot of P001: 21 Jan 2025")
    expect(zone).not_to_contain_text("P002.csv")

    drop("left.csv", walk_text(4))
    zone.get_by_label("Other footwear").fill("Felt pad")
    zone.get_by_label("Other footwear").press("Enter")
    expect(zone.get_by_role("button", name="Felt pad", include_hidden=True)).to_be_attached()
    worn = [entry.label.footwear for entry in recordings.of_participant(study, "P001")]
    assert worn == ["<b>boot</b>", "<b>boot</b>", "felt pad"]
    assert list(study.temporary.glob("upload-*")) == []

from playwright.sync_api import expect

from plantar_dash.study import recordings
from tests.builders import recording


def drop(page, folder):
    """As from a file manager: the page gets a directory entry, not a list of files."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 250, "data": data})


def test_a_folder_that_is_dropped_on_the_empty_overview_is_imported(dashboard, study, tmp_path):
    folder = tmp_path / "clinic"
    folder.mkdir()
    page = dashboard(study)
    expect(page.get_by_text("Drop a folder of insole recordings here")).to_be_visible()
    drop(page, folder)
    expect(page.get_by_text("No file was found in what you dropped.")).to_be_visible()

    files = {"P1/left/0.csv": recording(1), "P2/left/0.csv": recording(2), "P3/left/0.csv": " "}
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(text)
    drop(page, folder)
    expect(page.get_by_text("Last upload, 3 files: 1 refused and 2 imported")).to_be_visible()
    assert [entry.path for entry in recordings.entries(study)] == ["clinic/P1/left/0.csv", "clinic/P2/left/0.csv"]
    page.goto("/")
    expect(page.get_by_text("could not be imported: P3/left/0.csv.")).to_be_visible()

    page.goto("/preprocessing/correct?recording=1")
    page.get_by_text("Was P1 mixed up with somebody else?").click()
    page.locator("#swap-other").click()
    page.get_by_role("option", name="P2", exact=True).click()
    expect(page.get_by_text("P2 gets 1 recording from P1, and P1 gets 1 recording from P2.")).to_be_visible()
    page.get_by_role("button", name="Swap the two people").click()
    expect(page.get_by_text("The two people were swapped.")).to_be_visible()
    assert [recordings.entry(study, number).label.participant for number in (1, 2)] == ["P2", "P1"]

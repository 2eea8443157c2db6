"""A workbook under unknown headings, from the upload to its people."""

from playwright.sync_api import expect

from plantar_dash.study import participants
from tests.readers.test_plain import workbook
from tests.web.test_browser import go_to


def test_a_workbook_is_asked_about_and_mapped_once(dashboard, study, tmp_path):
    for name, rows in {"first": [[1, "Zorbel", 70.5], [2, "Quill", 88]], "later": [[3, "Wex", 64]]}.items():
        sheets = workbook(Notes=[["Ward 3"]], Liste=[["Numéro", "Nom", "Poids"], *rows])
        (tmp_path / f"{name}.xlsx").write_bytes(sheets)
    page = dashboard(study)
    go_to(page, "Upload")
    page.set_input_files("#files-input", tmp_path / "first.xlsx")
    page.get_by_role("button", name="A list of people").click()
    page.get_by_role("link", name="Say what the columns are").click()
    page.get_by_label("What Poids is").select_option("weight_kg")
    assert "Zorbel" not in page.content()
    page.get_by_role("button", name="Save and import").click()
    expect(page.locator("#problem")).to_contain_text("Choose the column that has the participants' IDs")
    page.get_by_label("What Numéro is").select_option("id")
    page.get_by_role("button", name="Save and import").click()
    expect(page.get_by_text("2 participants: 2 new")).to_be_visible()
    page.set_input_files("#files-input", tmp_path / "later.xlsx")
    expect(page.get_by_text("1 participant: 1 new")).to_be_visible()
    weights = {key: person.weight_kg for key, person in participants.listed(study).items()}
    assert weights == {"1": 70.5, "2": 88, "3": 64}

"""A workbook under unknown headings, from the upload to its people."""

from urllib.parse import urljoin

from playwright.sync_api import expect

from plantar_dash.model.participant import Participant
from plantar_dash.study import outcomes, participants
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
    page.get_by_label("What Nom is").select_option("id")
    expect(page.locator("#sheet-preview")).to_contain_text("If these are names")
    assert "Zorbel" not in page.content()
    page.get_by_label("What Nom is").select_option("further")
    page.get_by_label("What Numéro is").select_option("id")
    expect(page.locator("#sheet-preview")).to_contain_text("70.5 to 88")
    page.get_by_role("button", name="Save and import").click()
    expect(page.get_by_text("2 participants: 2 new")).to_be_visible()
    page.set_input_files("#files-input", tmp_path / "later.xlsx")
    expect(page.get_by_text("1 participant: 1 new")).to_be_visible()
    weights = {key: person.weight_kg for key, person in participants.listed(study).items()}
    assert weights == {"1": 70.5, "2": 88, "3": 64}


def test_an_imported_sheet_s_weight_is_mapped_afterwards(dashboard, study, add):
    add({"list.csv": "ID,sex,age,Poids,Risque\nP1,f,61,70.5,2\nP2,m,58,88,3\n"})
    (imported,) = outcomes.everything(study)
    page = dashboard(study)
    page.goto(urljoin(page.url, f"/upload/sheet?file={imported.id}"))
    page.get_by_label("What Risque is").select_option("weight_kg")
    expect(page.locator("#sheet-preview")).to_contain_text("is not a weight")
    page.get_by_label("What Risque is").select_option("risk_category")
    page.get_by_label("What Poids is").select_option("weight_kg")
    expect(page.locator("#sheet-preview")).to_contain_text("70.5 to 88")
    page.get_by_role("button", name="Save and read again").click()
    expect(page.get_by_text("Read again.").first).to_be_visible()
    assert participants.listed(study)["p1"] == Participant("P1", None, "f", 61, None, 70.5, 2)

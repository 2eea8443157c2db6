import pytest

from plantar_dash.readers import open_source
from tests.pipeline.test_erasure import erased
from tests.readers.test_plain import workbook

CODES = [["Code", "Meaning"], ["1", "mild"], ["2", "severe"]]


def stored_sheets(study):
    (original,) = study.originals.iterdir()
    grids = open_source("", original.read_bytes()).grids
    return {grid.name: [row for _, row in grid.numbered_rows()] for grid in grids if grid.head}


@pytest.mark.parametrize("ids", [["P01", "P01A", "P02", "P03"], ["1", "12", "2", "3"]])
@pytest.mark.parametrize("sex", ["f", "1"], ids=["stored", "waiting"])
def test_sheets_that_were_never_read_lose_their_rows_and_nobody_else_s(study, add, ids, sex):
    gone, *others = ids
    add({"first.csv": f"participant,age\n{gone},60\n"})
    people = [["participant", "sex"], *([one, sex] for one in ids)]
    heading = ["Came with", "Study no", "Next of kin"]
    contacts = [[gone, one, f"kin {n}"] for n, one in enumerate(others)]
    own_contacts = [["", gone, "Zorbel"], ["", "", "Zorbel's son"]]
    sheets = {"People": people, "Contacts": [heading, *own_contacts, *contacts], "Codes": CODES}
    add({"clinic.xlsx": workbook(**sheets, **{gone: [["Visit notes"], ["Zorbel has an ulcer"]]})})
    erased(study, gone)
    left = stored_sheets(study)
    assert list(left) == ["People", "Contacts", "Codes"]
    assert [row[1:] for row in left["Contacts"]] == [row[1:] for row in [heading, *contacts]]
    assert left["Codes"] == CODES


def test_somebody_who_is_only_on_an_unread_sheet_is_cut_from_it(study, add):
    add({"first.csv": "participant,age\nP01,60\n"})
    contacts = [["Study no", "Next of kin"], ["P01", "Zorbel"], ["P02", "Quill"]]
    add({"clinic.xlsx": workbook(People=[["participant", "age"], ["P02", 70]], Contacts=contacts)})
    erased(study, "P01")
    assert stored_sheets(study)["Contacts"] == [["Study no", "Next of kin"], ["P02", "Quill"]]

"""Putting an import right: a mended mapping, a changed answer, a deleted recording and an undone upload."""

from playwright.sync_api import expect

from plantar_dash.pipeline import deleting
from plantar_dash.pipeline.importing import answer_question, waiting_files
from plantar_dash.study import audit, participants, recordings
from tests.pipeline.test_mending import logger, mapping


def test_a_wrong_import_is_mended_deleted_and_undone(dashboard, study, add):
    (held,) = add({"people.csv": "id,sex\nP1,1\nP2,2\n"})
    answer_question(study, waiting_files(study)[0][0].id, next(iter(held.question.options)))
    add({"P1_1_L.csv": logger(1), "P3_1_L.csv": logger(3), "P4_1_L.csv": logger(4)}, mapping(time_unit="s"))
    wrong_sex = participants.everyone(study)["p1"].sex
    number = deleting.uploads(study)[0].number
    page = dashboard(study)

    page.goto("/upload")
    page.get_by_role("link", name="P1_1_L.csv").click()
    expect(page.get_by_text("Saving reads 2 more files like it again too.")).to_be_visible()
    page.get_by_role("link", name="Change the mapping").click()
    page.select_option("#map-time-unit", "ms")
    page.click("#save-mapping")
    expect(page.locator("#outcomes").get_by_text("Read again.")).to_have_count(3)
    assert [entry.duration_s for entry in recordings.entries(study)] == [12, 12, 12]

    page.goto(f"/preprocessing/correct?recording={recordings.entries(study)[-1].id}")
    page.get_by_role("link", name="Delete this recording").click()
    expect(page.get_by_text("1 participant of whom nothing else is stored: P4.")).to_be_visible()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_text("The recording has been deleted.")).to_be_visible()

    page.goto("/upload/log")
    page.locator("#uploads").get_by_role("link", name="Upload 1", exact=True).click()
    page.get_by_role("link", name="people.csv").click()
    page.get_by_role("radio").nth(1).check()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#outcomes").get_by_text("This changed the details of 2 participants.")).to_be_visible()
    assert participants.everyone(study)["p2"].sex == wrong_sex

    page.goto(f"/upload/log?upload={number}")
    page.get_by_role("link", name="Undo this upload").click()
    expect(page.get_by_text("2 recordings, with any corrections and marks")).to_be_visible()
    page.get_by_role("button", name="Undo the upload").click()
    expect(page.get_by_text("The upload has been undone.")).to_be_visible()
    assert (recordings.entries(study), list(participants.everyone(study))) == ([], ["p1", "p2"])

    page.goto("/admin")
    page.click("#audit-person")
    page.get_by_text("p4 (no longer listed)").click()
    page.fill("#erase-confirmation", "P4")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("The participant has been erased.")).to_be_visible()
    assert audit.subjects(study) == {"p1", "p2", "p3"}
